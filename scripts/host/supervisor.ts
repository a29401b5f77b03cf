import type { EndReason, HostEventBody, Mode, SaveReason } from './api.ts';
import type { Burst } from './burst.ts';
import type { Options } from './options.ts';

export interface Surroundings {
  launch(mode: Mode): Promise<Burst>;
  emit(event: HostEventBody): void;
}

type Step = Extract<HostEventBody, { type: 'failed' }>['step'];

/**
 * Takes one browser at a time from launch to exit, and sees that its footage ends in an archive.
 * Trouble with the recording becomes an event, and never keeps a browser from opening or closing.
 */
export class Supervisor {
  burst?: Burst;
  private hasRecorded = false;
  private readonly options: Pick<Options, 'record' | 'saveOnClose'>;
  private readonly surroundings: Surroundings;

  constructor(options: Pick<Options, 'record' | 'saveOnClose'>, surroundings: Surroundings) {
    this.options = options;
    this.surroundings = surroundings;
  }

  get canSave(): boolean {
    return this.burst !== undefined && this.hasRecorded;
  }

  async open(mode: Mode): Promise<Burst> {
    const burst = await this.launch(mode);
    this.burst = burst;
    this.hasRecorded = false;
    await this.attempt('recover', () => this.recoverIn(burst));
    if (this.options.record) await this.attempt('record', () => this.record(burst));
    return burst;
  }

  /** The recorder can die while the browser lives. */
  async reviveRecording(burst: Burst): Promise<void> {
    if (!this.hasRecorded) return;
    await this.attempt('record', async () => {
      if (await burst.recorder.isRunning()) return;
      await this.recoverIn(burst);
      await this.record(burst);
    });
  }

  async save(reason: SaveReason): Promise<string> {
    if (!this.burst) throw new Error('There is nothing to save: no browser is open.');
    if (!this.hasRecorded) throw new Error('There is nothing to save: this burst is not recorded.');
    const archivePath = await this.burst.recorder.save();
    this.surroundings.emit({ type: 'saved', reason, archivePath });
    return archivePath;
  }

  async trySave(reason: SaveReason): Promise<string | undefined> {
    if (!this.burst?.isConnected()) return undefined;
    const save = (): Promise<string> => this.save(reason);
    // A browser that someone quits exits in the middle of the save, and is then recovered.
    return reason === 'lost' ? save().catch(() => undefined) : this.attempt('save', save);
  }

  /** Saves, then closes. It does not throw. */
  async end(reason: EndReason): Promise<string | undefined> {
    const { burst } = this;
    if (!burst) return undefined;
    const wantsArchive = this.hasRecorded && (this.options.saveOnClose || reason === 'lost');
    const archivePath = wantsArchive ? await this.trySave(reason) : undefined;
    const isUnsaved = wantsArchive && !archivePath;
    if (this.hasRecorded && !isUnsaved) await this.attempt('close', () => burst.recorder.discard());
    this.burst = undefined;
    await this.close(burst, reason);
    if (!isUnsaved) return archivePath;

    return this.attempt('recover', async () => {
      const recovered = (await this.recover()).at(-1);
      if (!recovered) throw new Error('The burst has left no footage on disk.');
      return recovered;
    });
  }

  /** Opens a browser only to deliver what is on disk. No other may be open. */
  async recover(): Promise<string[]> {
    const burst = await this.launch('headless');
    try {
      return await this.recoverIn(burst);
    } finally {
      await this.close(burst, 'recover');
    }
  }

  async attempt<Result>(step: Step, work: () => Promise<Result>): Promise<Result | undefined> {
    try {
      return await work();
    } catch (cause) {
      const error = cause instanceof Error ? cause : new Error(String(cause));
      this.surroundings.emit({ type: 'failed', step, error });
      return undefined;
    }
  }

  private async launch(mode: Mode): Promise<Burst> {
    const burst = await this.surroundings.launch(mode);
    this.surroundings.emit({ type: 'launched', mode, pid: burst.pid });
    return burst;
  }

  private async record(burst: Burst): Promise<void> {
    await burst.recorder.start();
    this.hasRecorded = true;
    this.surroundings.emit({ type: 'recording' });
  }

  private async recoverIn(burst: Burst): Promise<string[]> {
    const archivePaths: string[] = [];
    for await (const archivePath of burst.recorder.recover()) {
      archivePaths.push(archivePath);
      this.surroundings.emit({ type: 'recovered', archivePath });
    }
    return archivePaths;
  }

  private async close(burst: Burst, reason: EndReason): Promise<void> {
    await this.attempt('close', async () => {
      await burst.close();
      this.surroundings.emit({ type: 'closed', reason, pid: burst.pid });
    });
  }
}
