import type { PageOptions } from '../../page-protocol.ts';
import { maskedTextSelector } from '../../privacy/fields.ts';
import { answer, every, tell } from '../bridge.ts';
import { Intake } from './intake.ts';
import { Namer } from './naming.ts';
import { Outbox } from './outbox.ts';
import { observeSteps } from './steps.ts';
import { observeViolations } from './violations.ts';

/** Steps are not among them, so a page cannot forge a click or a key press. */
const KINDS_FROM_PAGE = ['errors', 'consoleErrors', 'console', 'replay', 'notes'] as const;

/** Starts before it knows whether this tab is the recorded one, or it would miss the first script. */
function startRelay(): typeof afterimageRelay {
  const life = new AbortController();
  const { signal } = life;
  const ownDocument = document;
  const namer = Promise.withResolvers<Namer>();
  const answered = Promise.withResolvers<void>();
  const outbox = new Outbox({ onWelcome, onStop: stop });
  const intake = new Intake(outbox);

  function onWelcome({ maskSelectors, keepReplay }: PageOptions): void {
    const selector = maskedTextSelector(maskSelectors);
    namer.resolve(new Namer(selector));
    answered.resolve();
    if (keepReplay) tell('start-replay', selector);
  }

  function stop(): void {
    if (signal.aborted) return;
    life.abort();
    outbox.close();
    answered.resolve();
    tell('relay-left');
  }

  /** Page scripts outlive their extension, and a frame's first window outlives its document. */
  function isAlive(): boolean {
    if (!chrome.runtime?.id || document !== ownDocument || !tell('relay-there')) stop();
    return !signal.aborted;
  }

  answer('relay-there', () => true, signal);
  for (const kind of KINDS_FROM_PAGE) answer(kind, (json) => intake.offer(kind, json), signal);
  observeSteps(intake, namer.promise, signal);
  observeViolations(intake, signal);
  every(1000, isAlive, signal);
  // A page in the back/forward cache would not hear of a stop. The worker injects anew on its return.
  addEventListener('pagehide', (event) => (event.persisted ? stop() : intake.hurry()), { signal });
  outbox.connect();
  return { isAlive, stop, answered: answered.promise };
}

if (!Reflect.get(document, 'prerendering') && !globalThis.afterimageRelay?.isAlive()) {
  globalThis.afterimageRelay = startRelay();
}
