import { clip, describe, stackOf } from './describe.ts';
import { limitedSender } from './limited.ts';

function describeUncaught({ error, message, filename, lineno, colno }: ErrorEvent): object {
  const position = filename ? `    at ${clip(filename)}:${lineno}:${colno}` : undefined;
  return {
    source: 'uncaught',
    // Chrome gives no error for a script from another origin.
    text: error == null ? clip(message) : `Uncaught ${describe(error)}`,
    stack: stackOf(error) ?? position,
  };
}

const describeRejection = ({ reason }: PromiseRejectionEvent): object => ({
  source: 'rejection',
  text: `Uncaught (in promise) ${describe(reason)}`,
  stack: stackOf(reason),
});

/** Chrome raises these two only in the world whose code failed. */
export function observeErrors(signal: AbortSignal): void {
  const send = limitedSender('errors', 200, 10);
  addEventListener('error', (event) => event.isTrusted && send(() => describeUncaught(event)), {
    signal,
  });
  addEventListener(
    'unhandledrejection',
    (event) => event.isTrusted && send(() => describeRejection(event)),
    { signal },
  );
}
