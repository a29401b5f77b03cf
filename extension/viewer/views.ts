import type { eventWithTime } from '@rrweb/types';
import type { ArchiveContents } from '../../persistence/archive/contents.ts';
import type { VideoMeta } from '../../persistence/archive/meta.ts';
import type { Row } from './rows.ts';
import { t } from './text.ts';

/** Where the pictures are: blob URLs in the extension, and relative paths in `report.html`. */
export type MediaUrls = Partial<Record<'video' | 'earlierVideo' | 'screenshot', string>>;

/** Wall-clock times. */
export interface Span {
  startMs: number;
  endMs: number;
}

/** Something that the stage can show, and the stretch of time that its timeline covers. */
export type View = Span & { label: string } & (
    | { kind: 'video'; url: string; video: VideoMeta }
    | { kind: 'replay'; events: eventWithTime[] }
    | { kind: 'screenshot'; url: string }
    | { kind: 'nothing' }
  );

export type ViewOf<Kind> = Extract<View, { kind: Kind }>;

export function spanOf(video: VideoMeta): Span {
  const startMs = Date.parse(video.startedAt);
  return { startMs, endMs: startMs + video.durationMs };
}

export const gapsOf = (view: View): Span[] =>
  view.kind === 'video'
    ? view.video.gaps.map(({ startMs, durationMs }) => ({
        startMs: view.startMs + startMs,
        endMs: view.startMs + startMs + durationMs,
      }))
    : [];

/** Never empty. The first is the one to open with. */
export function toViews(
  contents: ArchiveContents,
  urls: MediaUrls,
  rows: Row[],
): [View, ...View[]] {
  const { meta, replays } = contents;
  const views: View[] = [];
  for (const [video, url, label] of [
    [meta.video, urls.video, t('viewerVideo')],
    [meta.earlierVideo, urls.earlierVideo, t('viewerEarlierVideo')],
  ] as const) {
    if (video && url) views.push({ kind: 'video', label, url, video, ...spanOf(video) });
  }

  // Not `savedAt`: a report may be saved hours after its recording ended.
  const lastMs = Math.max(
    rows.at(-1)?.timeMs ?? 0,
    views[0]?.endMs ?? 0,
    ...replays.map((events) => events.at(-1)?.timestamp ?? 0),
  );
  const endMs = lastMs || Date.parse(meta.savedAt);
  for (const [index, events] of replays.entries()) {
    const label = index === 0 ? t('viewerReplay') : t('viewerOtherReplay', index + 1);
    views.push({ kind: 'replay', label, events, startMs: events[0]?.timestamp ?? endMs, endMs });
  }

  const whole = { startMs: Math.min(rows[0]?.timeMs ?? endMs, views[0]?.startMs ?? endMs), endMs };
  if (urls.screenshot) {
    views.push({
      kind: 'screenshot',
      label: t('viewerScreenshot'),
      url: urls.screenshot,
      ...whole,
    });
  }
  const [first = { kind: 'nothing', label: t('viewerNothing'), ...whole }, ...others] = views;
  return [first, ...others];
}
