import { REDACTED } from './secret-shapes.ts';

/** `name=`, `name: ` or `"name":`, also within a JSON string. A URL's `//host:` is none. */
const LABEL =
  /(?<![\p{L}\p{N}_-]|\/\/)([\p{L}\p{N}_-]{1,100})\\{0,7}["']?\]?[ \t]{0,8}(?:=>|[:=])\s{0,40}/gu;
const OPENING_QUOTE = /^\\{0,7}["'`]/;
const END_OF_WORD = /[\s"'<>]|&[\w.%[\]-]{1,40}=|$/g;
const END_OF_LINE = /[\n"]|$/g;
/** The values of these headers hold spaces. */
const RUNS_TO_END_OF_LINE = /(?:cookie|authorization)$/i;

/** What follows a value without being part of it: a stack frame's position, closing punctuation. */
export const trailerOf = (value: string): string =>
  /(?::\d+:\d+)?[,;)\]}\\]*$/.exec(value.slice(-24))?.[0] ?? '';

function endOfQuoted(text: string, start: number, quote: string): number {
  let end = text.indexOf(quote, start);
  while (end > start && text[end - 1] === '\\') end = text.indexOf(quote, end + 1);
  return end === -1 ? text.length : end;
}

function endOfBrackets(text: string, start: number): number {
  let depth = 0;
  for (let index = start; index < text.length; index++) {
    const character = text.charAt(index);
    if ('[{'.includes(character)) depth++;
    else if (']}'.includes(character) && --depth === 0) return index + 1;
  }
  return text.length;
}

/** Where the value after a label lies, less its quotes. */
function spanOfValue(text: string, start: number, name: string): [number, number] {
  const quote = OPENING_QUOTE.exec(text.slice(start, start + 8))?.[0];
  if (quote) return [start + quote.length, endOfQuoted(text, start + quote.length, quote)];
  if (/[[{]/.test(text.charAt(start))) return [start, endOfBrackets(text, start)];

  const ending = RUNS_TO_END_OF_LINE.test(name) ? END_OF_LINE : END_OF_WORD;
  ending.lastIndex = start;
  const end = ending.exec(text)?.index ?? text.length;
  return [start, end - trailerOf(text.slice(start, end)).length];
}

/** Redacts the value after each secret name in prose, JSON or a form's body. */
export function redactNamedValues(text: string, isSecretName: (name: string) => boolean): string {
  let result = '';
  let copiedUpTo = 0;
  LABEL.lastIndex = 0;
  for (let label = LABEL.exec(text); label; label = LABEL.exec(text)) {
    const name = label[1] ?? '';
    if (!isSecretName(name)) continue;
    // The rules for URLs have run already, and know better where a parameter ends.
    const isParameter = /[?&#;]/.test(text.charAt(label.index - 1));
    if (isParameter && text.startsWith(REDACTED, LABEL.lastIndex)) continue;
    const [start, end] = spanOfValue(text, LABEL.lastIndex, name);
    if (start === end) continue;
    LABEL.lastIndex = end;
    result += text.slice(copiedUpTo, start) + REDACTED;
    copiedUpTo = end;
  }
  return result + text.slice(copiedUpTo);
}
