import type { Redactor } from './redact.ts';
import { REDACTED } from './secret-shapes.ts';

/** One or two words: a label, where "Failed to refresh the token" is a sentence. */
const LABEL = /^[\w.-]{1,40}(?: [\w.-]{1,40})?\s?[:=]?\s?$/;

/** Joins a console call's arguments. In `console.log('token', token)` the first names the second. */
export function redactArguments(parts: string[], redactor: Redactor): string {
  const namesSecret = (part = ''): boolean =>
    LABEL.test(part) && redactor.isSecretName(part.trim().split(' ').at(-1) ?? '');
  return redactor.text(
    parts.map((part, index) => (namesSecret(parts[index - 1]) ? REDACTED : part)).join(' '),
  );
}
