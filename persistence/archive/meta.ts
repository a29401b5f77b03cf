import * as v from 'valibot';

export const FORMAT_VERSION = 1;

export const IsoTimeSchema = v.pipe(v.string(), v.isoTimestamp());
export const SourceSchema = v.picklist(['tab', 'screen']);

const SizeSchema = v.object({ width: v.number(), height: v.number() });

const VideoMetaSchema = v.object({
  path: v.string(),
  /** Wall-clock time of the first frame. */
  startedAt: IsoTimeSchema,
  durationMs: v.number(),
  ...SizeSchema.entries,
  codec: v.string(),
  hasAudio: v.boolean(),
  /** Stretches with no capture, in video time. The last frame holds across each. */
  gaps: v.array(v.object({ startMs: v.number(), durationMs: v.number() })),
});

const EnvironmentSchema = v.object({
  browser: v.string(),
  os: v.string(),
  locale: v.string(),
  extensionVersion: v.string(),
});

export const MetaSchema = v.object({
  formatVersion: v.literal(FORMAT_VERSION),
  savedAt: IsoTimeSchema,
  /** `recovered`: taken from a recording that was interrupted. */
  reason: v.picklist(['saved', 'recovered']),
  source: SourceSchema,
  /** What the sender wrote in the review. */
  title: v.optional(v.string()),
  description: v.optional(v.string()),
  page: v.object({ url: v.string(), title: v.string() }),
  viewport: v.nullable(v.object({ ...SizeSchema.entries, devicePixelRatio: v.number() })),
  ...EnvironmentSchema.entries,
  /** What is missing, and why. */
  warnings: v.array(v.string()),
  /** Null where no frame could be read, or the review left the video out. */
  video: v.nullable(VideoMetaSchema),
  /** Footage from just before a gap longer than the window, such as a sleeping laptop. */
  earlierVideo: v.optional(VideoMetaSchema),
});

export type Source = v.InferOutput<typeof SourceSchema>;
export type Environment = v.InferOutput<typeof EnvironmentSchema>;
export type VideoMeta = v.InferOutput<typeof VideoMetaSchema>;
export type Meta = v.InferOutput<typeof MetaSchema>;
