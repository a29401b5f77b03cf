import type { ArchiveContents, HarEntry } from './contents.ts';
import type { PageEvent } from './events.ts';
import { comparable, isAmong, REMOVED_URL, withoutMentions } from './mentions.ts';
import type { Meta, VideoMeta } from './meta.ts';

/** What can be left out whole, and what the new archive calls it. */
const PART_NAMES = {
  video: 'the video',
  sound: 'the sound',
  screenshot: 'the screenshot',
  replay: 'the DOM replay',
  step: 'the steps',
  console: 'the console',
  error: 'the errors',
  request: 'the requests',
  page: "the page's title and address",
};

export type Part = keyof typeof PART_NAMES;
export type LogRecord = PageEvent | HarEntry;

/** In fractions of the picture's width and height. */
export interface Cover {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** What the sender wants changed. */
export interface Review {
  title: string;
  description: string;
  /** The stretch to keep, in video time. */
  trim: { startMs: number; endMs: number };
  keepsTrimmedRows: boolean;
  covers: Cover[];
  /** Subjects of removed rows: every row that says the same goes too. */
  removed: ReadonlySet<string>;
  leftOut: ReadonlySet<Part>;
}

/** The pictures that a review leaves, made afresh wherever it changed them. */
export type Pictures = Pick<ArchiveContents, 'video' | 'screenshot'>;

export const startReview = (meta: Meta): Review => ({
  title: meta.title ?? '',
  description: meta.description ?? '',
  trim: { startMs: 0, endMs: meta.video?.durationMs ?? 0 },
  keepsTrimmedRows: false,
  covers: [],
  removed: new Set(),
  leftOut: new Set(),
});

/** Those that are not left out, as yet unedited. */
export const keptPictures = ({ video, screenshot }: Pictures, { leftOut }: Review): Pictures => ({
  video: leftOut.has('video') ? undefined : video,
  screenshot: leftOut.has('screenshot') ? undefined : screenshot,
});

export const isTrimmed = ({ trim }: Review, { video }: Meta): boolean =>
  video !== null && (trim.startMs > 0 || trim.endMs < video.durationMs);

export const editsPicture = (review: Review, meta: Meta): boolean =>
  review.covers.length > 0 || isTrimmed(review, meta);

/** The replay holds the page's whole text and every click, and cannot be edited to match. */
export const rulesOutReplay = (review: Review, meta: Meta): boolean =>
  editsPicture(review, meta) || review.removed.size > 0 || review.leftOut.has('page');

/** What is encoded afresh is for sharing, and every browser plays this. */
export const REENCODED_CODEC = 'vp8';

export const reencodesVideo = (review: Review, meta: Meta): boolean =>
  editsPicture(review, meta) || review.leftOut.has('sound');

/** The earlier video lies outside any trim, and covers were not drawn with it in mind. */
export const keepsEarlierVideo = (review: Review, meta: Meta): boolean =>
  !reencodesVideo(review, meta) && !review.leftOut.has('video');

const isEvent = (record: LogRecord): record is PageEvent => 'kind' in record;
const isNavigation = (event: PageEvent): boolean =>
  event.kind === 'step' && event.action === 'navigate';

/** The URL of a request or a navigation, and the text of any other row. */
export function subjectOf(record: LogRecord): string {
  if (!isEvent(record)) return comparable(record.request.url);
  return comparable(isNavigation(record) ? record.url : record.text);
}

/** The wall-clock times between which the trim keeps things. An end that is not cut is open. */
function keptTimes({ trim }: Review, { video }: Meta): [fromMs: number, untilMs: number] {
  if (!video) return [-Infinity, Infinity];
  const originMs = Date.parse(video.startedAt);
  return [
    trim.startMs > 0 ? originMs + trim.startMs : -Infinity,
    trim.endMs < video.durationMs ? originMs + trim.endMs : Infinity,
  ];
}

/** Whether a row goes with its whole part, or with the stretch of video in which it lies. */
export function isExcluded(record: LogRecord, review: Review, meta: Meta): boolean {
  if (review.leftOut.has(isEvent(record) ? record.kind : 'request')) return true;
  if (review.leftOut.has('page') && isAbout(record, pageUrls(meta))) return true;
  const timeMs = Date.parse(isEvent(record) ? record.time : record.startedDateTime);
  const [fromMs, untilMs] = keptTimes(review, meta);
  return !review.keepsTrimmedRows && (timeMs < fromMs || timeMs > untilMs);
}

const pageUrls = ({ page }: Meta): Set<string> =>
  new Set([comparable(page.url.replace(/#.*/s, ''))]);

function isAbout(record: LogRecord, subjects: ReadonlySet<string>): boolean {
  if (isEvent(record) && isNavigation(record)) return isAmong(subjects, record.url);
  return subjects.has(subjectOf(record));
}

export const isRemoved = (record: LogRecord, review: Review, meta: Meta): boolean =>
  isAbout(record, review.removed) || isExcluded(record, review, meta);

function reencodedMeta(video: VideoMeta, { trim, leftOut }: Review): VideoMeta {
  const gaps = video.gaps.map((gap) => {
    const startMs = Math.max(gap.startMs, trim.startMs);
    const endMs = Math.min(gap.startMs + gap.durationMs, trim.endMs);
    return { startMs: startMs - trim.startMs, durationMs: endMs - startMs };
  });
  return {
    ...video,
    startedAt: new Date(Date.parse(video.startedAt) + trim.startMs).toISOString(),
    durationMs: trim.endMs - trim.startMs,
    codec: REENCODED_CODEC,
    hasAudio: video.hasAudio && !leftOut.has('sound'),
    gaps: gaps.filter(({ durationMs }) => durationMs > 0),
  };
}

/** The page at the save may be one that was opened only in the stretch that is cut off. */
function reviewPage({ meta, events }: ArchiveContents, review: Review): Meta['page'] {
  const [, untilMs] = keptTimes(review, meta);
  const isCutOff = events.some((event) => isNavigation(event) && Date.parse(event.time) > untilMs);
  const isGone = isCutOff || review.leftOut.has('page') || isAmong(review.removed, meta.page.url);
  return isGone ? { url: REMOVED_URL, title: '' } : meta.page;
}

/** Tells the reader that something is missing, and never what it said. */
function describeChanges(
  before: ArchiveContents,
  after: ArchiveContents,
  review: Review,
): string[] {
  const countRows = ({ events, requests }: ArchiveContents): number =>
    events.length + requests.length;
  const removedRows = countRows(before) - countRows(after);
  const leftOut = new Set(review.leftOut);
  if (after.replays.length < before.replays.length) leftOut.add('replay');
  const changes = [
    isTrimmed(review, before.meta) && 'trimmed the video',
    review.covers.length > 0 && 'covered part of the picture',
    removedRows > 0 && `removed ${removedRows} of the log's rows`,
    before.earlierVideo && !after.earlierVideo && 'left out the earlier video',
    ...[...leftOut].map((part) => `left out ${PART_NAMES[part]}`),
  ].filter((change) => typeof change === 'string');
  return changes.length > 0 ? [`The sender ${new Intl.ListFormat('en').format(changes)}.`] : [];
}

/** The contents of the archive to share. Those given stay as they are. */
export function applyReview(
  contents: ArchiveContents,
  review: Review,
  pictures: Pictures,
): ArchiveContents {
  const { meta } = contents;
  const { leftOut } = review;
  const isKept = (record: LogRecord): boolean => !isRemoved(record, review, meta);
  const keepsEarlier = keepsEarlierVideo(review, meta);
  const video = pictures.video ? meta.video : null;
  const text = {
    events: contents.events.filter(isKept),
    requests: contents.requests.filter(isKept),
    meta: {
      ...meta,
      title: review.title.trim() || undefined,
      description: review.description.trim() || undefined,
      page: reviewPage(contents, review),
      video: video && reencodesVideo(review, meta) ? reencodedMeta(video, review) : video,
      earlierVideo: keepsEarlier ? meta.earlierVideo : undefined,
    },
  };
  const goneUrls = new Set([...review.removed, ...(leftOut.has('page') ? pageUrls(meta) : [])]);
  const result = {
    ...withoutMentions(text, goneUrls),
    ...pictures,
    earlierVideo: keepsEarlier ? contents.earlierVideo : undefined,
    replays: leftOut.has('replay') || rulesOutReplay(review, meta) ? [] : contents.replays,
  };
  result.meta.warnings = [...result.meta.warnings, ...describeChanges(contents, result, review)];
  return result;
}
