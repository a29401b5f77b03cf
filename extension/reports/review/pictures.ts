import {
  BlobSource,
  BufferTarget,
  CanvasSource,
  Conversion,
  Input,
  Output,
  Quality,
  type VideoSample,
  VideoSampleSink,
  WEBM,
  WebMOutputFormat,
} from 'mediabunny';
import type { ArchiveContents } from '../../../persistence/archive/contents.ts';
import {
  type Cover,
  editsPicture,
  keptPictures,
  type Pictures,
  REENCODED_CODEC,
  type Review,
  reencodesVideo,
} from '../../../persistence/archive/review.ts';
import type { Size } from '../../viewer/hooks.ts';
import { t } from '../text.ts';

const BITS_PER_SECOND = 4_000_000;
const KEYFRAME_SECONDS = 5;
/** The length of the repeat of the last frame, which carries the video to the end of the trim. */
const LAST_FRAME_MS = 1;

export interface Job {
  signal: AbortSignal;
  onProgress(fraction: number): void;
}

type Context = OffscreenCanvasRenderingContext2D;

const createContext = ({ width, height }: Size): Context =>
  new OffscreenCanvas(width, height).getContext('2d', { alpha: false }) as Context;

/** Rounds outwards: a blended edge would keep a trace of what is under it. */
function paintCovers(context: Context, covers: Cover[]): void {
  const { width, height } = context.canvas;
  for (const cover of covers) {
    const [left, top] = [Math.floor(cover.x * width), Math.floor(cover.y * height)];
    const right = Math.ceil((cover.x + cover.width) * width);
    const bottom = Math.ceil((cover.y + cover.height) * height);
    context.fillRect(left, top, right - left, bottom - top);
  }
}

/** A frame of another size is fitted as the viewer fits it, so covers lie where they were drawn. */
function paintFrame(context: Context, sample: VideoSample, covers: Cover[]): void {
  context.fillRect(0, 0, context.canvas.width, context.canvas.height);
  sample.drawWithFit(context, { fit: 'contain' });
  sample.close();
  paintCovers(context, covers);
}

async function openFrames(input: Input): Promise<VideoSampleSink> {
  const track = await input.getPrimaryVideoTrack();
  if (!track) throw new Error(t('reportsNoPicture'));
  return new VideoSampleSink(track);
}

/**
 * Encodes the kept frames afresh: copied packets would bring along all that came since their
 * keyframe. The library's own conversion would drop a frame that holds across the trim's start.
 */
async function encode(input: Input, context: Context, review: Review, job: Job): Promise<Blob> {
  const [start, end] = [review.trim.startMs / 1000, review.trim.endMs / 1000];
  const output = new Output({ format: new WebMOutputFormat(), target: new BufferTarget() });
  const source = new CanvasSource(context.canvas, {
    codec: REENCODED_CODEC,
    quality: new Quality({ bitrate: BITS_PER_SECOND }),
    keyFrameInterval: KEYFRAME_SECONDS,
  });
  output.addVideoTrack(source);
  const sound = await Conversion.init({
    input,
    output,
    composable: true,
    copy: false,
    showWarnings: false,
    trim: { start, end },
    video: { discard: true },
    audio: { discard: review.leftOut.has('sound') },
  });
  if (sound.discardedTracks.some(({ reason }) => reason !== 'discarded_by_user')) {
    throw new Error(t('reportsNoSoundEncoder'));
  }

  async function encodeFrames(): Promise<void> {
    // In whole milliseconds, as WebM has them, so that no two frames get the same time.
    const lengthMs = review.trim.endMs - review.trim.startMs;
    let timeMs = 0;
    for await (const sample of (await openFrames(input)).samples(start, end)) {
      timeMs = Math.max(0, Math.round(sample.timestamp * 1000) - review.trim.startMs);
      paintFrame(context, sample, review.covers);
      job.signal.throwIfAborted();
      await source.add(timeMs / 1000, Math.min(sample.duration, (lengthMs - timeMs) / 1000));
      job.onProgress(timeMs / lengthMs);
    }
    const lastMs = lengthMs - LAST_FRAME_MS;
    if (lastMs > timeMs) await source.add(lastMs / 1000, LAST_FRAME_MS / 1000);
    source.close();
  }

  try {
    await output.start();
    await Promise.all([encodeFrames(), sound.utilizedTracks.length > 0 && sound.execute()]);
    await output.finalize();
  } catch (error) {
    await output.cancel();
    throw error;
  }
  return new Blob([output.target.buffer as ArrayBuffer], { type: 'video/webm' });
}

/** The screenshot need not line up with the video, so the last kept frame takes its place. */
async function lastFrame(input: Input, context: Context, review: Review): Promise<Blob> {
  const frames = await openFrames(input);
  const sample = await frames.getSample((review.trim.endMs - LAST_FRAME_MS) / 1000);
  if (!sample) throw new Error(t('reportsNoFrameInTrim'));
  paintFrame(context, sample, review.covers);
  return context.canvas.convertToBlob();
}

async function coverScreenshot(screenshot: Blob, covers: Cover[]): Promise<Blob> {
  const bitmap = await createImageBitmap(screenshot);
  const context = createContext(bitmap);
  context.drawImage(bitmap, 0, 0);
  bitmap.close();
  paintCovers(context, covers);
  return context.canvas.convertToBlob();
}

/** The video and the screenshot as a review leaves them. What it does not touch is not encoded again. */
export async function editPictures(
  contents: ArchiveContents,
  review: Review,
  job: Job,
): Promise<Pictures> {
  const { meta } = contents;
  const isEdited = editsPicture(review, meta);
  let { video, screenshot } = keptPictures(contents, review);
  if (!contents.video || !meta.video) {
    return {
      screenshot:
        screenshot && isEdited ? await coverScreenshot(screenshot, review.covers) : screenshot,
    };
  }

  const input = new Input({ source: new BlobSource(contents.video), formats: [WEBM] });
  const context = createContext(meta.video);
  try {
    if (video && reencodesVideo(review, meta)) video = await encode(input, context, review, job);
    if (screenshot && isEdited) screenshot = await lastFrame(input, context, review);
  } finally {
    input.dispose();
  }
  return { video, screenshot };
}
