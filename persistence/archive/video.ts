import { messageOf } from '../errors.ts';
import type { Footage, Recording } from '../ring/schema.ts';
import { layOut } from '../ring/timeline.ts';
import { PATHS } from './contents.ts';
import { type Demuxed, demux } from './demux.ts';
import { type JoinedVideo, joinRun } from './join.ts';

/** Less than this is the slack of any recording, such as a slice that ends in its first frame. */
const NOTABLE_LOSS_MS = 1500;

export interface AssembledVideo {
  video?: JoinedVideo;
  earlierVideo?: JoinedVideo;
  warnings: string[];
}

const seconds = (ms: number): string => `${(ms / 1000).toFixed(1)} s`;

function describeLosses(
  { video, earlierVideo }: Omit<AssembledVideo, 'warnings'>,
  { windowMs, startedAtMs }: Pick<Recording, 'windowMs' | 'startedAtMs'>,
): string[] {
  if (!video) return ['No frame of video could be read.'];
  const { gaps, durationMs, startedAt } = video.meta;
  const losses = gaps.map(
    (gap) => `The video has a gap of ${seconds(gap.durationMs)} at ${seconds(gap.startMs)}.`,
  );
  const missingMs = Math.min(windowMs - durationMs, Date.parse(startedAt) - startedAtMs);
  if (earlierVideo) {
    losses.push(
      `The video begins afresh after a sleep, a pause or a jump of the clock. What came before is in ${PATHS.earlierVideo}.`,
    );
  } else if (missingMs > NOTABLE_LOSS_MS) {
    losses.push(`The first ${seconds(missingMs)} of the window are missing from the video.`);
  }
  return losses;
}

/** Makes the best video that the segments allow, and says what is missing from it. */
export async function assembleVideo(
  segments: Footage[],
  recording: Pick<Recording, 'windowMs' | 'startedAtMs'>,
): Promise<AssembledVideo> {
  const warnings: string[] = [];
  const readable: Demuxed[] = [];
  const outcomes = await Promise.allSettled(segments.map(demux));
  for (const [index, segment] of segments.entries()) {
    const outcome = outcomes[index];
    const lostMs = segment.endMs - segment.startMs;
    if (outcome?.status === 'fulfilled') readable.push(outcome.value);
    else if (lostMs > NOTABLE_LOSS_MS) {
      const from = new Date(segment.startMs).toISOString();
      warnings.push(
        `${seconds(lostMs)} of video from ${from} could not be read: ${messageOf(outcome?.reason)}`,
      );
    }
  }

  const runs = layOut(readable, recording.windowMs);
  if (runs.flat().some(({ segment, startMs }) => startMs !== segment.startMs)) {
    warnings.push(
      'The system clock was set back. Video from before that is timed by the new clock.',
    );
  }
  const video = await joinRun(runs.at(-1) ?? [], recording.windowMs);
  const coversWindow = video && video.meta.durationMs >= recording.windowMs;
  const earlierVideo = coversWindow
    ? undefined
    : await joinRun(runs.at(-2) ?? [], recording.windowMs);
  warnings.push(...describeLosses({ video, earlierVideo }, recording));
  return { video, earlierVideo, warnings };
}
