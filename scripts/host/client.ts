import type { Browser, CDPSession, Page } from 'puppeteer-core';
import { type Answer, type Request, type Results, unwrap } from '../../extension/protocol.ts';
import type { Settings } from '../../extension/settings.ts';
import { EXTENSION_ID, extensionUrl } from './extension.ts';
import { isContent } from './targets.ts';
import { waitFor } from './wait.ts';
import { dismissWelcome } from './welcome.ts';

/** Runs in the hidden page. A message is lost while a new version's worker replaces the old one. */
async function hasOwnWorker(): Promise<boolean> {
  const { background } = chrome.runtime.getManifest() as chrome.runtime.ManifestV3;
  const worker = (await navigator.serviceWorker.getRegistration())?.active;
  const ownUrl = chrome.runtime.getURL(background?.service_worker ?? '');
  return worker?.state === 'activated' && worker.scriptURL === ownUrl;
}

/**
 * Drives the extension through its public messages, from a hidden page of its origin. It never
 * attaches to the service worker, which a debugger would keep alive.
 */
export class ExtensionClient {
  readonly browser: Browser;
  private readonly session: CDPSession;

  private constructor(browser: Browser, session: CDPSession) {
    this.browser = browser;
    this.session = session;
  }

  /** The hidden page dies with the extension: connect again after a reload. */
  static async connect(browser: Browser): Promise<ExtensionClient> {
    await waitFor('the extension to load (branded Chrome ignores --load-extension)', async () => {
      const extension = (await browser.extensions()).get(EXTENSION_ID);
      return extension?.enabled;
    });
    const browserSession = await browser.target().createCDPSession();
    const { targetId } = await browserSession.send('Target.createTarget', {
      url: extensionUrl('manifest.json'),
      hidden: true,
      background: true,
    });
    const { targetInfo } = await browserSession.send('Target.getTargetInfo', { targetId });
    const session = await browserSession.connection()?.createSession(targetInfo);
    if (!session) throw new Error('The browser has disconnected.');
    // A page whose process has died never answers. Detached, its calls fail at once.
    session.once('Inspector.targetCrashed', () => void session.detach().catch(() => {}));

    const client = new ExtensionClient(browser, session);
    await waitFor("the extension's worker", () => client.evaluate(hasOwnWorker).catch(() => false));
    await dismissWelcome(client);
    return client;
  }

  /** Runs a function, with JSON arguments, where the `chrome.*` APIs and the database are. */
  async evaluate<Args extends unknown[], Result>(
    work: (...args: Args) => Result,
    ...args: Args
  ): Promise<Awaited<Result>> {
    if (this.session.detached) throw new Error('The extension, or its browser, has gone.');
    const { result, exceptionDetails } = await this.session.send('Runtime.evaluate', {
      expression: `(${work})(...${JSON.stringify(args)})`,
      awaitPromise: true,
      returnByValue: true,
    });
    if (exceptionDetails) {
      throw new Error(exceptionDetails.exception?.description ?? exceptionDetails.text);
    }
    return result.value;
  }

  /** Gives the answer as it came, refusals included. */
  send<R extends Request>(request: R): Promise<Answer<Results[R['type']]>> {
    return this.evaluate((message) => chrome.runtime.sendMessage(message), request);
  }

  async ask<R extends Request>(request: R): Promise<Results[R['type']]> {
    return unwrap(await this.send(request));
  }

  async configure(settings: Partial<Settings>): Promise<void> {
    await this.evaluate((values) => chrome.storage.local.set(values), settings);
  }

  /** Clicks the toolbar button, which is what lets the extension capture that tab. */
  async openPopup(page: Page): Promise<Page> {
    const extension = (await this.browser.extensions()).get(EXTENSION_ID);
    if (!extension) throw new Error('The extension is not loaded.');
    await page.bringToFront();
    await page.triggerExtensionAction(extension);
    const popup = await this.browser.waitForTarget(
      (target) => isContent(target) && target.url() === extensionUrl('popup.html'),
    );
    return popup.asPage();
  }

  async startRecording(page: Page): Promise<void> {
    await (await this.openPopup(page)).close();
    await this.ask({ type: 'START_RECORDING' });
  }

  /** Waits until the latest download of that name is whole, and gives its absolute path. */
  async downloaded(filename: string): Promise<string> {
    const item = await waitFor(`the download of ${filename}`, async () => {
      const [latest] = await this.evaluate(
        (stem) => chrome.downloads.search({ query: [stem], orderBy: ['-startTime'], limit: 1 }),
        filename.replace(/\.zip$/, ''),
      );
      return latest?.state !== 'in_progress' && latest;
    });
    if (item.error) throw new Error(`The download of ${filename} failed: ${item.error}.`);
    return item.filename;
  }

  /** Saves, and gives the absolute path of the zip once it is on disk. */
  async save(): Promise<string> {
    return this.downloaded((await this.ask({ type: 'SAVE_ARCHIVE' })).filename);
  }
}
