import type { ItemKind } from '../page-protocol.ts';

/**
 * DOM events between the page's own world and the relay. They are synchronous, and unlike
 * `postMessage` no listener of the page's gets one by accident. Cancelling an event means "yes".
 */
type Signal = ItemKind | 'relay-there' | 'relay-left' | 'start-replay' | `${string}-running`;

// Taken now, before a page can replace them.
const { CustomEvent, setInterval, clearInterval } = window;
const { dispatchEvent, addEventListener } = EventTarget.prototype;
const { stringify } = JSON;

export const tell = (name: Signal, detail = ''): boolean =>
  !dispatchEvent.call(window, new CustomEvent(`afterimage:${name}`, { detail, cancelable: true }));

export function answer(
  name: Signal,
  reply: (detail: string) => unknown,
  signal: AbortSignal,
): void {
  const listener = (event: Event): void => {
    const { detail } = event as CustomEvent<unknown>;
    if (typeof detail === 'string' && reply(detail)) event.preventDefault();
  };
  addEventListener.call(window, `afterimage:${name}`, listener, { signal });
}

/** Whether the relay took it. */
export const send = (kind: ItemKind, payload: unknown): boolean => tell(kind, stringify(payload));

export function every(intervalMs: number, work: () => void, signal: AbortSignal): void {
  const timer = setInterval(work, intervalMs);
  signal.addEventListener('abort', () => clearInterval(timer));
}

/** Runs a script in the page's own world: once, and for only as long as a relay listens. */
export function runBesideRelay(name: string, start: (signal: AbortSignal) => void): void {
  if (!tell('relay-there') || tell(`${name}-running`)) return;
  const life = new AbortController();
  const endIfAlone = (): void => {
    if (!tell('relay-there')) life.abort();
  };
  answer(`${name}-running`, () => true, life.signal);
  answer('relay-left', endIfAlone, life.signal);
  // `document.open()` removes every listener, and the relay's farewell is then not heard.
  every(1000, endIfAlone, life.signal);
  start(life.signal);
}
