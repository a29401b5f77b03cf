import type { NoteKey } from '../persistence/archive/notes.ts';

/**
 * How history travels from a frame to the service worker.
 *
 *     console.js, replay.js ─ DOM events ─► relay.js ─ port ─► worker
 *     (the page's own world)                (isolated)
 *
 * A page can forge all that comes from its own world. So the relay tells the time and keeps the
 * limits, the worker checks and redacts, and nothing that a frame can send is a command.
 */
export const HISTORY_PORT = 'history';

/** Of an address in a step, a console line or an error. */
export const MAX_URL_LENGTH = 1000;

export const PAGE_SCRIPTS = {
  relay: 'page/relay.js',
  console: 'page/console.js',
  replay: 'page/replay.js',
} as const;

export const ITEM_KINDS = [
  'steps',
  'errors',
  'violations',
  'consoleErrors',
  'console',
  'replay',
  'notes',
] as const;

export type ItemKind = (typeof ITEM_KINDS)[number];

/** What a frame may say was not captured. */
export const PAGE_NOTES = [
  'stepsDropped',
  'errorsDropped',
  'consoleDropped',
  'replayBusy',
  'replayTooLarge',
] as const satisfies NoteKey[];

export type PageNote = (typeof PAGE_NOTES)[number];

/** The note for when items of a kind are left out. */
export const DROP_NOTES = {
  steps: 'stepsDropped',
  errors: 'errorsDropped',
  violations: 'errorsDropped',
  consoleErrors: 'consoleDropped',
  console: 'consoleDropped',
  replay: 'replayBusy',
} as const satisfies Partial<Record<ItemKind, PageNote>>;

export interface Item {
  kind: ItemKind;
  /** The fraction keeps the order within a millisecond. */
  timeMs: number;
  url: string;
  json: string;
}

export interface PageOptions {
  maskSelectors: string[];
  keepReplay: boolean;
}

export type FromFrame =
  { type: 'hello' } | { type: 'delivery'; id: string; items: Item[] } | { type: 'flushed' };

export type ToFrame =
  | { type: 'welcome'; options: PageOptions }
  | { type: 'stored'; id: string }
  | { type: 'flush' }
  | { type: 'stop' };

declare global {
  /** In the isolated world, which the page cannot see. */
  var afterimageRelay: { isAlive(): boolean; stop(): void; answered: Promise<unknown> } | undefined;
}
