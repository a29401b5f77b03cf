import { mayBeSecret } from './named-values.ts';
import type { Redactor } from './redact.ts';
import { REDACTED } from './secret-shapes.ts';

/** One or two words, after any `[tag]` or emoji. "Failed to refresh the token" is a sentence. */
const LABEL =
  /^(?:\[[^\]]{1,40}\] ?|\W{1,4})?(?:[\w.-]{1,40} )??([\w.-]{1,40}(?: id| number| code)?)\s?[:=]?\s?$/i;
const LOGGED_ERROR = /^\w{0,40}Error: /;

/** Joins a console call's arguments. In `console.log('token', token)` the first names the second. */
export function redactArguments(parts: string[], redactor: Redactor): string {
  function isSecret(part: string, previous = ''): boolean {
    const name = LABEL.exec(previous)?.[1] ?? '';
    return redactor.isSecretName(name) && mayBeSecret(part) && !LOGGED_ERROR.test(part);
  }
  return redactor.text(
    parts.map((part, index) => (isSecret(part, parts[index - 1]) ? REDACTED : part)).join(' '),
  );
}
