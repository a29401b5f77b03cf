import type { eventWithTime } from '@rrweb/types';
import * as v from 'valibot';
import { type ArchiveContents, type HarEntry, PATHS } from './contents.ts';
import { type PageEvent, PageEventSchema } from './events.ts';
import { FORMAT_VERSION, IsoTimeSchema, type Meta, MetaSchema, type VideoMeta } from './meta.ts';
import { type Unzipped, unzip } from './unzip.ts';

const VIDEO_PATH = /^video\/[\w-]+\.webm$/;

const HeadersSchema = v.array(v.object({ name: v.string(), value: v.string() }));

/** The fields that Afterimage reads. The others pass through as they are. */
const HarEntrySchema = v.object({
  startedDateTime: IsoTimeSchema,
  time: v.number(),
  request: v.object({ method: v.string(), url: v.string(), headers: HeadersSchema }),
  response: v.object({
    status: v.number(),
    statusText: v.string(),
    headers: HeadersSchema,
    redirectURL: v.string(),
  }),
  _resourceType: v.nullish(v.string()),
  _error: v.optional(v.string()),
  _pending: v.optional(v.boolean()),
});
const ReplayEventSchema = v.object({
  type: v.number(),
  timestamp: v.number(),
  data: v.object({}),
});

const ListSchema = v.array(v.unknown());
const HarListSchema = v.pipe(
  v.object({ log: v.object({ entries: ListSchema }) }),
  v.transform((har) => har.log.entries),
);

const notOurs = (why: string): Error => new Error(`This zip is not an Afterimage report: ${why}.`);

/** Gives undefined, which no schema here accepts, for what is not JSON. */
async function parseJson(file: Blob): Promise<unknown> {
  const text = await file.text();
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** An archive that was unzipped and zipped again lies in a folder. */
function findRoot({ paths }: Unzipped): string {
  if (paths.includes(PATHS.meta)) return '';
  const metas = paths.filter((path) => path.endsWith(`/${PATHS.meta}`));
  if (metas.length > 1) {
    throw new Error(`The zip holds ${metas.length} folders with a ${PATHS.meta}. Zip just one.`);
  }
  return metas[0]?.slice(0, -PATHS.meta.length) ?? '';
}

async function parseMeta(file: Blob | undefined): Promise<Meta> {
  if (!file) throw notOurs(`it has no ${PATHS.meta}`);
  const json = await parseJson(file);
  if (json === undefined) throw new Error(`${PATHS.meta} is damaged: it is not valid JSON.`);
  if (!v.is(v.object({ formatVersion: v.number() }), json)) {
    throw notOurs(`its ${PATHS.meta} has no formatVersion`);
  }
  if (json.formatVersion > FORMAT_VERSION) {
    throw new Error(
      `The report has a newer format (${json.formatVersion}) than this version of Afterimage reads ` +
        `(${FORMAT_VERSION}). Update Afterimage, or unzip the report and open ${PATHS.viewer}.`,
    );
  }
  const result = v.safeParse(MetaSchema, json, { abortEarly: true });
  if (result.success) return result.output;
  const [issue] = result.issues;
  throw new Error(
    `${PATHS.meta} is damaged: "${v.getDotPath(issue)}" should be ${issue.expected ?? issue.type}.`,
  );
}

/**
 * Throws where the zip as a whole cannot be read. A bad file or record within it costs only itself,
 * and is named in `damage`.
 */
export async function readArchive(zip: Blob): Promise<ArchiveContents & { damage: string[] }> {
  const damage: string[] = [];
  const warn = (what: string): undefined => void damage.push(what);
  const files = await unzip(zip, warn);
  const root = findRoot(files);
  const read: Unzipped['read'] = (path, type) => files.read(root + path, type);
  const meta = await parseMeta(await read(PATHS.meta));

  async function readList<Item>(
    path: string,
    itemSchema: v.GenericSchema,
    listSchema: v.GenericSchema<unknown, unknown[]> = ListSchema,
  ): Promise<Item[]> {
    const file = await read(path);
    const list = v.safeParse(listSchema, file && (await parseJson(file)));
    if (!list.success) {
      warn(file ? `${path} could not be read.` : `${path} is missing.`);
      return [];
    }
    const items = list.output.filter((item): item is Item => v.is(itemSchema, item));
    const lost = list.output.length - items.length;
    if (lost > 0) warn(`${lost} of the records in ${path} could not be read.`);
    return items;
  }

  async function readVideo(video: VideoMeta | null | undefined): Promise<Blob | undefined> {
    if (!video) return undefined;
    if (!VIDEO_PATH.test(video.path)) return warn(`${PATHS.meta} names a video outside video/.`);
    return (await read(video.path, 'video/webm')) ?? warn(`${video.path} is missing.`);
  }

  const events = await readList<PageEvent>(PATHS.events, PageEventSchema);
  const requests = await readList<HarEntry>(PATHS.network, HarEntrySchema, HarListSchema);
  const replays: eventWithTime[][] = [];
  const paths = new Set(files.paths);
  for (let index = 0; paths.has(root + PATHS.replay(index)); index++) {
    const stream = await readList<eventWithTime>(PATHS.replay(index), ReplayEventSchema);
    if (stream.length > 0) replays.push(stream);
  }

  const video = await readVideo(meta.video);
  const earlierVideo = await readVideo(meta.earlierVideo);
  if (!video) meta.video = null;
  if (!earlierVideo) delete meta.earlierVideo;
  const screenshot = await read(PATHS.screenshot, 'image/png');
  return { meta, events, requests, replays, video, earlierVideo, screenshot, damage };
}
