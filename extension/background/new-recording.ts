import type { Environment, Source } from '../../persistence/archive/meta.ts';
import type { Recording } from '../../persistence/ring/schema.ts';
import { loadSettings } from '../load-settings.ts';
import { describePage } from './view.ts';

/** Chrome's own API, which the DOM's types lack. The plain user agent has a frozen version. */
declare const navigator: Navigator & {
  userAgentData: {
    getHighEntropyValues(hints: string[]): Promise<{
      fullVersionList: { brand: string; version: string }[];
      platform: string;
      platformVersion: string;
    }>;
  };
};

async function describeEnvironment(): Promise<Environment> {
  const agent = await navigator.userAgentData.getHighEntropyValues([
    'fullVersionList',
    'platformVersion',
  ]);
  // The list holds a made-up brand, "Chromium" and, in a branded browser, its own name.
  const brands = agent.fullVersionList.filter(({ brand }) => !/^Not.A.Brand$/i.test(brand.trim()));
  const browser = brands.find(({ brand }) => brand !== 'Chromium') ?? brands[0];
  return {
    browser: browser ? `${browser.brand} ${browser.version}` : navigator.userAgent,
    os: `${agent.platform} ${agent.platformVersion}`.trim(),
    locale: navigator.language,
    extensionVersion: chrome.runtime.getManifest().version,
  };
}

export async function newRecording(source: Source, tabId: number | undefined): Promise<Recording> {
  const settings = await loadSettings();
  return {
    id: crypto.randomUUID(),
    source,
    startedAtMs: Date.now(),
    windowMs: settings.windowSeconds * 1000,
    page: (await describePage(tabId)) ?? { url: '', title: '', viewport: null },
    environment: await describeEnvironment(),
  };
}
