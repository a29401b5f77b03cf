import type { Note, NoteKey } from '../../../persistence/archive/notes.ts';
import { needsPageScripts, registerPageScripts, startRelays, stopRelays } from './injection.ts';
import { addArrival, noteUnobserved } from './navigation.ts';
import type { Scope } from './scope.ts';
import { writerFor } from './writer.ts';

/**
 * What pages were last set up for. It is in session storage, so after a reload of the extension it
 * is absent, and whatever was left behind is cleared.
 */
interface Applied {
  /** A change of these restarts every page's scripts. */
  terms: string;
  tabIds: number[];
}

const OFF_NOTES = {
  keepSteps: 'stepsOff',
  keepConsole: 'consoleOff',
  keepRequests: 'requestsOff',
  keepReplay: 'replayOff',
} as const satisfies Record<string, NoteKey>;

const SWITCHES = Object.keys(OFF_NOTES) as (keyof typeof OFF_NOTES)[];

function appliedFor(scope: Scope | undefined): Applied {
  if (!scope) return { terms: '', tabIds: [] };
  const { settings, recordingId, tabUrls } = scope;
  const lists = [settings.blockedSites, settings.redactNames, settings.maskSelectors];
  const terms = JSON.stringify([recordingId, SWITCHES.map((name) => settings[name]), lists]);
  return { terms, tabIds: [...tabUrls.keys()] };
}

function noteSwitchedOff(scope: Scope): void {
  for (const name of SWITCHES.filter((name) => !scope.settings[name])) {
    const note: Note = { key: OFF_NOTES[name], timeMs: Date.now() };
    writerFor(scope).add('lastingNotes', note);
  }
}

/**
 * Brings the scripts in pages in line with the scope. It gives what it asked of the pages, and does
 * not wait for that: a frozen page does it when it thaws, in the order asked.
 */
export async function syncPages(scope: Scope | undefined): Promise<Promise<void>[]> {
  const { historyApplied: was } = await chrome.storage.session.get<{ historyApplied?: Applied }>(
    'historyApplied',
  );
  const wanted = appliedFor(scope);
  const keptTabIds = was?.terms === wanted.terms ? was.tabIds : [];
  if (scope) for (const url of scope.tabUrls.values()) noteUnobserved(url, scope);
  if (
    JSON.stringify(was?.tabIds) === JSON.stringify(wanted.tabIds) &&
    was?.terms === wanted.terms
  ) {
    return [];
  }

  if (was?.terms !== wanted.terms) {
    await registerPageScripts(scope?.settings);
    if (scope) noteSwitchedOff(scope);
  }
  const asked = (was?.tabIds ?? [])
    .filter((tabId) => !keptTabIds.includes(tabId) || !wanted.tabIds.includes(tabId))
    .map(stopRelays);
  for (const [tabId, url] of scope?.tabUrls ?? []) {
    if (!scope || keptTabIds.includes(tabId)) continue;
    addArrival(keptTabIds.length > 0 ? 'Switch to' : 'Start on', tabId, Date.now(), scope);
    if (needsPageScripts(scope.settings) && !scope.isBlocked(url)) asked.push(startRelays(tabId));
  }
  await chrome.storage.session.set({ historyApplied: wanted });
  return asked;
}
