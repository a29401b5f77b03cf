import { describeArguments, stackOf } from './describe.ts';
import { limitedSender } from './limited.ts';

const LEVELS = {
  debug: 'debug',
  log: 'log',
  dir: 'log',
  table: 'log',
  trace: 'log',
  info: 'info',
  warn: 'warn',
  error: 'error',
  assert: 'error',
} as const;

type Method = keyof typeof LEVELS;

function describeCall(method: Method, values: unknown[]): object {
  const level = LEVELS[method];
  const parts =
    method === 'assert'
      ? ['Assertion failed:', ...describeArguments(values.slice(1))]
      : describeArguments(values);
  const wantsCallSite = level === 'error' || method === 'trace';
  const stack =
    values.slice(0, 5).map(stackOf).find(Boolean) ??
    (wantsCallSite ? stackOf(new Error()) : undefined);
  return { level, parts, stack };
}

export function observeConsole(signal: AbortSignal): void {
  const sendLine = limitedSender('console', 1000, 100);
  const sendError = limitedSender('consoleErrors', 200, 10);

  for (const method of Object.keys(LEVELS) as Method[]) {
    const original: (...values: never[]) => void = console[method];
    if (typeof original !== 'function') continue;
    const send = LEVELS[method] === 'error' ? sendError : sendLine;
    // A proxy keeps the name, the properties and the native `toString`.
    const patched = new Proxy(original, {
      apply(target, self, values) {
        const isSilent = signal.aborted || (method === 'assert' && values[0]);
        if (!isSilent) send(() => describeCall(method, values));
        return Reflect.apply(target, self, values);
      },
    });
    Reflect.set(console, method, patched);
    signal.addEventListener('abort', () => {
      // Where the page has wrapped ours in turn, its wrapper stays and ours only passes calls on.
      if (console[method] === patched) Reflect.set(console, method, original);
    });
  }
}
