/** What was not captured. Only the key is stored, so a page cannot put its words in a warning. */
export const NOTES = {
  stepsDropped: 'Some steps were left out: the page made too many of them.',
  errorsDropped: 'Some errors were left out: the page raised too many of them.',
  consoleDropped: 'Some console lines were left out: the page logged too many of them.',
  requestsDropped: 'Some requests were left out: the page made too many of them.',
  replayDropped: 'The DOM replay is shorter than five minutes: it reached its size limit.',
  replayBusy:
    'The DOM replay has gaps: it paused while the page changed too much to record without slowing it.',
  replayTooLarge: 'The DOM replay was paused while the page was too large to snapshot.',
  storageFailed: 'Some history was lost: it could not be written to disk.',
  blockedSite: 'No history was kept while a blocked site was in view.',
  closedPage:
    'Chrome lets no extension into one of the pages, so it has no steps, console or replay.',
  stepsOff: 'Steps were switched off in the settings.',
  consoleOff: 'Console lines and errors were switched off in the settings.',
  requestsOff: 'Requests were switched off in the settings.',
  replayOff: 'The DOM replay was switched off in the settings.',
} as const;

export type NoteKey = keyof typeof NOTES;

export interface Note {
  key: NoteKey;
  timeMs: number;
}
