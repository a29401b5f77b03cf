import { cp, mkdtemp, readdir, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Browser, Page, Target } from 'puppeteer-core';
import type { Status } from '../../extension/protocol.ts';
import { ExtensionClient } from '../host/client.ts';
import { EXTENSION_DIR, extensionUrl } from '../host/extension.ts';
import { type LaunchOptions, launchBrowser } from '../host/launch.ts';
import { isContent } from '../host/targets.ts';
import { waitFor } from '../host/wait.ts';
import { CLOCK_PAGE } from './clock.ts';
import { type Routes, type Site, serve } from './server.ts';

export interface RigOptions extends Omit<LaunchOptions, 'profileDir' | 'downloadsDir'> {
  /** Served beside `/clock`. */
  routes?: Routes;
}

/** The built extension in a browser with a throwaway profile, and a loopback site to point it at. */
export class Rig {
  browser!: Browser;
  client!: ExtensionClient;
  page!: Page;
  readonly profileDir: string;
  readonly downloadsDir: string;
  /** A copy of the build, which a rebuild does not disturb and a test of updates may change. */
  readonly extensionDir: string;
  readonly dir: string;
  readonly site: Site;
  private readonly options: RigOptions;

  private constructor(dir: string, site: Site, options: RigOptions) {
    this.dir = dir;
    this.site = site;
    this.options = options;
    this.profileDir = join(dir, 'profile');
    this.downloadsDir = join(dir, 'downloads');
    this.extensionDir = join(dir, 'extension');
  }

  static async start(options: RigOptions = {}): Promise<Rig> {
    const dir = await mkdtemp(join(tmpdir(), 'afterimage-'));
    const rig = new Rig(dir, await serve({ '/clock': CLOCK_PAGE, ...options.routes }), options);
    await cp(EXTENSION_DIR, rig.extensionDir, { recursive: true });
    await rig.launch();
    return rig;
  }

  /** Also starts the browser again, on the same profile, after it has died. */
  async launch(): Promise<void> {
    const { profileDir, downloadsDir } = this;
    this.browser = await launchBrowser({
      extensionDirs: [this.extensionDir],
      ...this.options,
      profileDir,
      downloadsDir,
    });
    if (this.options.extensionDirs?.length !== 0) {
      this.client = await ExtensionClient.connect(this.browser);
      // Nobody moves a mouse here.
      await this.client.configure({ idleMinutes: 0 });
    }
    this.page = (await this.browser.pages())[0] ?? (await this.browser.newPage());
  }

  /** Ends any recording, and starts one of `path` in a new tab, which becomes `page`. */
  async record(path = '/clock'): Promise<void> {
    await this.client.ask({ type: 'STOP_RECORDING' });
    await this.open(path);
    await this.client.startRecording(this.page);
  }

  /** Replaces `page` with a new tab, which has no capture grant. */
  async open(path: string): Promise<void> {
    const previous = this.page;
    this.page = await this.browser.newPage();
    if (!previous.isClosed()) await previous.close();
    await this.page.goto(path.startsWith('/') ? this.site.url(path) : path);
  }

  /** Goes by the end of the name. It gives the newest, as a worker from before a reload can still be listed. */
  targetOf(file: string): Promise<Target> {
    return waitFor(file, () =>
      this.browser
        .targets()
        .filter(isContent)
        .findLast(
          (target) => target.url().startsWith(extensionUrl('')) && target.url().endsWith(file),
        ),
    );
  }

  status(): Promise<Status> {
    return this.client.ask({ type: 'GET_STATUS' });
  }

  async waitForState(state: Status['state'], timeoutMs?: number): Promise<void> {
    await waitFor(
      `the state "${state}"`,
      async () => (await this.status()).state === state,
      timeoutMs,
    );
  }

  async waitForFootage(seconds: number): Promise<void> {
    const isHeld = async (): Promise<boolean> => (await this.status()).bufferedSeconds >= seconds;
    await waitFor(`${seconds} s of footage`, isHeld, seconds * 1000 + 15_000, 200);
  }

  /** The absolute paths of the zips in the Downloads folder, oldest first. */
  async zips(): Promise<string[]> {
    const names = (await readdir(this.downloadsDir)).filter((name) => name.endsWith('.zip'));
    return names.sort().map((name) => join(this.downloadsDir, name));
  }

  async close(): Promise<void> {
    await this.browser.close();
    this.site.close();
    await rm(this.dir, { recursive: true, force: true, maxRetries: 5 });
  }
}
