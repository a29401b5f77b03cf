import { AsyncLocalStorage } from 'node:async_hooks';
import type { Page } from 'puppeteer-core';
import { createQueue } from '../../persistence/queue.ts';
import type { BrowserHost, EndReason, Mode, Takeover } from './api.ts';
import type { Burst } from './burst.ts';
import type { Options } from './options.ts';
import type { Supervisor } from './supervisor.ts';

/**
 *     no browser ── run ──► burst ─── takeOver ───► takeover
 *         ▲                   │ idle, close, lost      │ handBack, close, lost
 *         └── save, close ◄───┴────────────────────────┘
 *
 * Every change is a step on one queue, those from timers and deaths too. So there is at most one
 * browser, and a launch never overlaps a teardown.
 */
export class Lifecycle implements BrowserHost {
  private readonly enqueue = createQueue();
  /** The `run` whose work made the present call, if any. */
  private readonly callingRun = new AsyncLocalStorage<symbol>();
  private activeRun?: symbol;
  private pendingCalls = 0;
  private idleTimer?: NodeJS.Timeout;
  /** Resolved when the takeover has ended. */
  private takeover?: PromiseWithResolvers<void>;
  private lastUrl?: string;
  private lastArchive?: string;
  private closing?: Promise<string | undefined>;
  private readonly options: Pick<Options, 'idleMs' | 'headless'>;
  private readonly supervisor: Supervisor;
  private readonly releaseStateDir: () => void;

  constructor(
    options: Pick<Options, 'idleMs' | 'headless'>,
    supervisor: Supervisor,
    releaseStateDir: () => void,
  ) {
    this.options = options;
    this.supervisor = supervisor;
    this.releaseStateDir = releaseStateDir;
  }

  run<Result>(work: (page: Page) => Result | Promise<Result>): Promise<Result> {
    return this.call('run', async () => {
      if (typeof work !== 'function') throw new TypeError('run() takes a function of the page.');
      const { page } = await this.ensureBurst(this.options.headless ? 'headless' : 'headed');
      this.activeRun = Symbol();
      try {
        return await this.callingRun.run(this.activeRun, work, page);
      } catch (error) {
        this.activeRun = undefined;
        const archivePath = await this.saveAfterFailure();
        // Anything can be thrown, and a frozen error or a string cannot carry the path.
        if (archivePath) Reflect.set(Object(error), 'archivePath', archivePath);
        throw error;
      } finally {
        this.activeRun = undefined;
      }
    });
  }

  save(): Promise<string> {
    const save = (): Promise<string> => this.supervisor.save('requested');
    // Work that hangs is just what someone would want to save.
    return this.activeRun ? save() : this.call('save', save);
  }

  takeOver(url?: string): Promise<Takeover> {
    return this.call('takeOver', async () => {
      if (url !== undefined && !URL.canParse(url)) throw new TypeError(`"${url}" is not a URL.`);
      if (this.supervisor.burst?.mode === 'headless') await this.end('take-over');
      const earlier = this.supervisor.burst;
      const burst = await this.ensureBurst('headed');
      const address = url ?? (burst === earlier ? undefined : this.lastUrl);
      const { page } = burst;
      // A page that does not load is for the person to see.
      if (address) {
        await this.supervisor.attempt('navigate', () =>
          page.goto(address, { waitUntil: 'domcontentloaded' }),
        );
      }
      this.takeover ??= Promise.withResolvers();
      return { page, ended: this.takeover.promise };
    });
  }

  handBack(): Promise<void> {
    return this.call('handBack', async () => {
      if (this.takeover) await this.end('hand-back');
    });
  }

  recover(): Promise<string[]> {
    return this.call('recover', async () => {
      await this.end('recover');
      return this.supervisor.recover();
    });
  }

  async close(): Promise<string | undefined> {
    this.refuseWithinRun('close');
    this.closing ??= this.call('close', async () => {
      await this.end('close');
      this.releaseStateDir();
      return this.lastArchive;
    });
    return this.closing;
  }

  private refuseWithinRun(name: string): void {
    if (this.activeRun && this.callingRun.getStore() === this.activeRun) {
      throw new Error(`${name}() cannot be called within run(): each would wait for the other.`);
    }
  }

  private async call<Result>(name: string, step: () => Promise<Result>): Promise<Result> {
    this.refuseWithinRun(name);
    if (this.closing) throw new Error(`${name}() was called after close().`);
    return this.step(step);
  }

  private async step<Result>(work: () => Promise<Result>): Promise<Result> {
    clearTimeout(this.idleTimer);
    this.pendingCalls++;
    try {
      return await this.enqueue(work);
    } finally {
      const isIdle = --this.pendingCalls === 0 && this.supervisor.burst && !this.takeover;
      if (isIdle) {
        this.idleTimer = setTimeout(() => this.step(() => this.end('idle')), this.options.idleMs);
      }
    }
  }

  /** The mode counts only for a new burst: an open one keeps its own. */
  private async ensureBurst(mode: Mode): Promise<Burst> {
    const open = this.supervisor.burst;
    if (open?.isUsable()) {
      await this.supervisor.reviveRecording(open);
      return open;
    }
    await this.end('lost');
    const burst = await this.supervisor.open(mode);
    void burst.deserted.then(() =>
      this.step(async () => this.supervisor.burst === burst && this.end('lost')),
    );
    return burst;
  }

  private async end(reason: EndReason): Promise<string | undefined> {
    const { burst } = this.supervisor;
    if (!burst) return undefined;
    this.lastUrl = burst.page.url();
    this.lastArchive = await this.supervisor.end(reason);
    this.takeover?.resolve();
    this.takeover = undefined;
    return this.lastArchive;
  }

  /** Gives the archive by whichever way is left: from this browser, or else from the next. */
  private async saveAfterFailure(): Promise<string | undefined> {
    if (!this.supervisor.canSave) return undefined;
    const archivePath = await this.supervisor.trySave('run-failed');
    // A disk that is full is no reason to close the browser under a person.
    const isInUse = this.takeover && this.supervisor.burst?.isUsable();
    return archivePath ?? (isInUse ? undefined : this.end('lost'));
  }
}
