import { record } from '@rrweb/record';
import type { eventWithTime } from '@rrweb/types';
import { IN_VIEW_TAG, REPLAY_EVENT } from '../../../persistence/archive/replay.ts';
import { replayMasker } from '../../privacy/mask-replay.ts';
import { type Allowance, nowMs } from '../allowance.ts';
import { tell } from '../bridge.ts';
import { countChanges } from './count-nodes.ts';
import { setRun } from './rrweb-hooks.ts';

/** A larger change costs about as much as a snapshot, which can wait until the page is calm. */
const MAX_CHANGED_NODES = 4000;

const { stringify } = JSON;

/** One snapshot and the changes that follow it. It ends itself rather than leave a change out. */
export class Run {
  readonly startedAtMs = nowMs();
  /** Characters sent since the snapshot. */
  changeSize = 0;
  private readonly life = new AbortController();
  private readonly mask: (event: eventWithTime) => void;
  private meta?: eventWithTime;
  private isMetering = false;

  constructor(
    maskSelector: string,
    private readonly timeMs: Allowance,
    private readonly onOverload: () => void,
  ) {
    this.mask = replayMasker(maskSelector, (id) => record.mirror.getNode(id));
  }

  start(isInView: boolean): void {
    const { signal } = this.life;
    setRun({ signal, onMutations: (records, process) => this.onMutations(records, process) });
    // The snapshot is paid from an allowance of its own.
    this.isMetering = true;
    const stopRrweb = record<eventWithTime>({
      emit: (event) => this.meter(() => this.send(event)),
      slimDOMOptions: { script: true, comment: true, headFavicon: true, headWhitespace: true },
      sampling: { mousemove: 100, scroll: 150, media: 800 },
      // A fault of rrweb's is not the page's error.
      errorHandler: () => true,
    });
    this.isMetering = false;
    const undo = (): void => {
      stopRrweb?.();
      record.mirror.reset();
    };
    // A snapshot that the relay refused has ended the run already.
    if (signal.aborted) undo();
    else signal.addEventListener('abort', undo);
    const markInView = (): void =>
      this.send({
        type: REPLAY_EVENT.custom,
        data: { tag: IN_VIEW_TAG, payload: null },
        timestamp: 0,
      });
    addEventListener('focus', markInView, { signal });
    if (isInView) markInView();
  }

  stop(): void {
    this.life.abort();
  }

  private overload(): void {
    if (this.life.signal.aborted) return;
    this.stop();
    this.onOverload();
  }

  private onMutations(records: MutationRecord[], process: () => void): void {
    this.meter(() => {
      if (countChanges(records, MAX_CHANGED_NODES) > MAX_CHANGED_NODES) this.overload();
      else process();
    });
  }

  private meter(work: () => void): void {
    if (this.isMetering) {
      work();
      return;
    }
    const startMs = nowMs();
    this.isMetering = true;
    try {
      work();
    } finally {
      this.isMetering = false;
      this.timeMs.charge(nowMs() - startMs);
      if (this.timeMs.balance < 0) this.overload();
    }
  }

  private send(event: eventWithTime): void {
    if (this.life.signal.aborted) return;
    if (event.type === REPLAY_EVENT.meta) {
      // It travels with its snapshot, so that neither is ever stored alone.
      this.meta = event;
      return;
    }
    this.mask(event);
    const isSnapshot = event.type === REPLAY_EVENT.snapshot;
    const json = stringify(isSnapshot ? [this.meta, event] : [event]);
    if (!isSnapshot) this.changeSize += json.length;
    if (!tell('replay', json)) this.overload();
  }
}
