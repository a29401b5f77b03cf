import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from 'puppeteer-core';
import type { Saved, Status } from '../../extension/protocol.ts';
import type { Settings } from '../../extension/settings.ts';
import { createQueue } from '../../persistence/queue.ts';
import { ExtensionClient } from './client.ts';
import { waitFor, withDeadline } from './wait.ts';

const ANSWER_DEADLINE_MS = 30_000;
const PAINT_DEADLINE_MS = 500;
/** Longer than the time between two frames at any quality. */
const CAPTURE_LAG_MS = 200;

/** A script can save sooner after a change than the page paints it and the capture takes it. */
async function letCaptureCatchUp(page: Page): Promise<void> {
  const painted = page.evaluate(
    () => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))),
  );
  // A page that is frozen, hidden or gone paints nothing more.
  await withDeadline('the page to paint', painted, PAINT_DEADLINE_MS).catch(() => {});
  await sleep(CAPTURE_LAG_MS);
}

async function collect(client: ExtensionClient, { filename, reportId }: Saved): Promise<string> {
  const archivePath = await client.downloaded(filename);
  // A second copy of every archive would make the profile grow with each burst.
  await client.ask({ type: 'DELETE_REPORTS', reportIds: [reportId] });
  return archivePath;
}

/** What a host asks of the extension: one thing at a time, and none for ever. */
export class Recorder {
  private readonly enqueue = createQueue();
  private client?: Promise<ExtensionClient>;
  private readonly page: Page;
  private readonly settings: Partial<Settings>;

  constructor(page: Page, settings: Partial<Settings>) {
    this.page = page;
    this.settings = settings;
  }

  start(): Promise<void> {
    return this.withClient(async (client) => {
      // A script's input does not count as someone's being there.
      await client.configure({ ...this.settings, idleMinutes: 0 });
      await client.startRecording(this.page);
      // From then on, even a burst of a few milliseconds, or a kill, leaves a video.
      await waitFor('the first frame to reach the disk', async () => {
        const { bufferedSeconds } = await client.ask({ type: 'GET_STATUS' });
        return bufferedSeconds > 0;
      });
    });
  }

  async isRunning(): Promise<boolean> {
    return (await this.status()).state === 'recording';
  }

  save(): Promise<string> {
    return this.withClient(async (client) => {
      await letCaptureCatchUp(this.page);
      return collect(client, await client.ask({ type: 'SAVE_ARCHIVE' }));
    });
  }

  /** Ends the recording and forgets it, so that no later launch takes it for lost. */
  discard(): Promise<void> {
    return this.withClient(async (client) => {
      await client.ask({ type: 'STOP_RECORDING' });
      await client.ask({ type: 'DISCARD_RECORDING' });
    });
  }

  /** Delivers footage that nobody has saved, oldest first, and gives each archive's path. */
  async *recover(): AsyncIterable<string> {
    const { state, waitingReports } = await this.status();
    for (const { id: reportId } of waitingReports.toReversed()) {
      yield await this.withClient(async (client) =>
        collect(client, await client.ask({ type: 'DOWNLOAD_REPORT', reportId })),
      );
    }
    // To the extension, a browser that shuts down can look like a tab that was closed.
    if (state === 'stopped') {
      yield await this.save();
      await this.discard();
    }
  }

  /** Resolves once all that has been asked so far is over. */
  settled(): Promise<void> {
    return this.enqueue(async () => {});
  }

  private status(): Promise<Status> {
    return this.withClient((client) => client.ask({ type: 'GET_STATUS' }));
  }

  private withClient<Result>(work: (client: ExtensionClient) => Promise<Result>): Promise<Result> {
    return this.enqueue(() => {
      this.client ??= ExtensionClient.connect(this.page.browser());
      return withDeadline('the extension to answer', this.client.then(work), ANSWER_DEADLINE_MS);
    });
  }
}
