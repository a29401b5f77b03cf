import { PAGE_SCRIPTS } from '../../page-protocol.ts';
import type { Settings } from '../../settings.ts';

type Injection = chrome.scripting.ScriptInjection<[], unknown>;

export const needsPageScripts = ({ keepSteps, keepConsole, keepReplay }: Settings): boolean =>
  keepSteps || keepConsole || keepReplay;

/** Pending for as long as a frame is frozen. A page that is gone, or closed to us, is no error. */
async function inject(injection: Injection): Promise<void> {
  await chrome.scripting.executeScript({ ...injection, injectImmediately: true }).catch(() => {});
}

/**
 * Only a registered script runs before a page's first, and Chrome cannot register one for a single
 * tab. In every other tab the relay is sent away as soon as it says hello.
 */
export async function registerPageScripts(settings: Settings | undefined): Promise<void> {
  await chrome.scripting.unregisterContentScripts();
  if (!settings || !needsPageScripts(settings)) return;
  const everywhere = {
    matches: ['<all_urls>'],
    allFrames: true,
    matchOriginAsFallback: true,
    runAt: 'document_start' as const,
    persistAcrossSessions: false,
  };
  // The relay must run first.
  const scripts: chrome.scripting.RegisteredContentScript[] = [
    { ...everywhere, id: '1-relay', js: [PAGE_SCRIPTS.relay] },
    { ...everywhere, id: '2-console', js: [PAGE_SCRIPTS.console], world: 'MAIN' },
  ];
  await chrome.scripting.registerContentScripts(scripts.slice(0, settings.keepConsole ? 2 : 1));
}

/** For a page that was loaded before it came to be observed. Resolves once it is observed. */
export async function startRelays(tabId: number): Promise<void> {
  const target = { tabId, allFrames: true };
  await inject({ target, files: [PAGE_SCRIPTS.relay] });
  await inject({ target, func: () => globalThis.afterimageRelay?.answered });
}

/** The scripts in the page's own world follow the relay out. */
export const stopRelays = (tabId: number): Promise<void> =>
  inject({ target: { tabId, allFrames: true }, func: () => globalThis.afterimageRelay?.stop() });

/** Each does nothing where it runs already. */
export async function injectObservers(
  { tab, documentId }: chrome.runtime.MessageSender,
  { keepConsole, keepReplay }: Pick<Settings, 'keepConsole' | 'keepReplay'>,
): Promise<void> {
  const files = [
    ...(keepConsole ? [PAGE_SCRIPTS.console] : []),
    ...(keepReplay ? [PAGE_SCRIPTS.replay] : []),
  ];
  if (tab?.id === undefined || !documentId || files.length === 0) return;
  await inject({ target: { tabId: tab.id, documentIds: [documentId] }, files, world: 'MAIN' });
}
