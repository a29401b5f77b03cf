import { messageOf } from '../../persistence/errors.ts';
import { measureRing } from '../../persistence/ring/footage.ts';
import type { Recording } from '../../persistence/ring/schema.ts';
import type { CaptureOptions, RecorderState } from '../recorder-protocol.ts';
import { Capture } from './capture.ts';
import { announceChange, holdLifeline } from './lifeline.ts';
import { openStream } from './stream.ts';

type State = Exclude<RecorderState, { phase: 'running' }> | { phase: 'running'; capture: Capture };

let state: State = { phase: 'none' };

function enter(next: State): void {
  state = next;
  if (next.phase === 'ended') holdLifeline(false);
  announceChange();
}

export const getState = (): RecorderState =>
  state.phase === 'running' ? { phase: 'running' } : state;

export const currentCapture = (): Capture | undefined =>
  state.phase === 'running' ? state.capture : undefined;

export async function start(recording: Recording, options: CaptureOptions): Promise<RecorderState> {
  if (state.phase === 'opening' || state.phase === 'running') return getState();
  state = { phase: 'opening' };
  holdLifeline(recording.source === 'screen');
  try {
    // After a respawn the same recording goes on, behind what its last recorder left.
    const { nextSegmentNumber } = await measureRing(recording);
    const capture = new Capture(await openStream(options), recording, nextSegmentNumber, options, {
      onFirstStored: announceChange,
      onEnd: (end, detail) => enter({ phase: 'ended', end, detail }),
    });
    enter({ phase: 'running', capture });
  } catch (error) {
    const wasDeclined = error instanceof DOMException && error.name === 'NotAllowedError';
    // The system's refusal of screen recording has the same name as the user's.
    const isCancel = wasDeclined && recording.source === 'screen' && !/system/i.test(error.message);
    enter({ phase: 'ended', end: isCancel ? 'cancelled' : 'refused', detail: messageOf(error) });
  }
  return getState();
}
