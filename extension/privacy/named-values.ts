import type { NameTest } from './secret-names.ts';
import { REDACTED } from './secret-shapes.ts';

/** The ways in which text names a value. Each captures the name, and ends where the value starts. */
const LABELS = [
  // `{name: "token", value: …}`. It goes first, as in `{key: "token", …}` the name is redacted too.
  /["']([\w -]{1,100})\\{0,7}["'], ?\\{0,7}["']?value\\{0,7}["']?: ?/g,
  // `[["token", …]]`, a list of entries.
  /(?<=[[,] ?)\["([\w-]{1,100})", ?(?=")/g,
  // `<token>…</token>`
  /<([\w:-]{1,100})>(?=[^\s<]{1,2000}<\/)/g,
  // `token=`, `Session ID: ` or `"token":`, also within a JSON string. A URL's `//host:` is none.
  /(?<![\p{L}\p{N}_-]|\/\/)([\p{L}\p{N}_-]{1,100}(?: id| number| code)?)\\{0,7}(?:["']|&quot;)?\]?[ \t]{0,8}(?:=>|[:=：])\s{0,40}/giu,
  // `Invalid token 3f9a0c1d`. With no sign between them, only letters mixed with digits count.
  /(?<![\w-])([\w-]{1,100}(?: id| code)?) (?:is )?(?=[\w-]{8})(?=[\w-]{0,40}(?:[a-z]\d|\d[a-z]))/gi,
];
/** A missing value, a stack frame's position or an error's name: often the very clue to a bug. */
const NO_SECRET = /^(?:|null|undefined|true|false|\d+:\d+|\w{0,40}Error:)$/;
/** Also as the console shows a collection: `Set {`. */
const OPENING_BRACKET = /^(?:[[{]|[A-Z]\w* \{)/;
const OPENING_QUOTE = /^(?:\\{0,7}["'`]|&quot;)/;
const END_OF_WORD = /[\s"<>]|\B'|'\B|&[\w.%[\]-]{1,40}=|$/g;
/** A quote ends the string around the line, unless it belongs to a part such as `id="a"`. */
const END_OF_LINE = /\n|(?=")(?<!=\\?|=\\?"[^"\n]{0,500})"|$/g;
/** The values of these headers hold spaces. */
const RUNS_TO_END_OF_LINE = /(?:cookie|authorization)$/i;

export const mayBeSecret = (value: string): boolean => !NO_SECRET.test(value);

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
  const opening = text.slice(start, start + 40);
  const quote = OPENING_QUOTE.exec(opening)?.[0];
  if (quote) return [start + quote.length, endOfQuoted(text, start + quote.length, quote)];
  if (OPENING_BRACKET.test(opening)) return [start, endOfBrackets(text, start)];

  const ending = RUNS_TO_END_OF_LINE.test(name) ? END_OF_LINE : END_OF_WORD;
  ending.lastIndex = start;
  const end = ending.exec(text)?.index ?? text.length;
  return [start, end - trailerOf(text.slice(start, end)).length];
}

function redactAfter(pattern: RegExp, text: string, isSecretName: NameTest): string {
  let result = '';
  let copiedUpTo = 0;
  pattern.lastIndex = 0;
  for (let label = pattern.exec(text); label; label = pattern.exec(text)) {
    const name = label[1] ?? '';
    if (!isSecretName(name)) continue;
    // The rules for URLs have run already, and know better where a parameter ends.
    const isParameter = /[?&#;]/.test(text.charAt(label.index - 1));
    if (isParameter && text.startsWith(REDACTED, pattern.lastIndex)) continue;
    const [start, end] = spanOfValue(text, pattern.lastIndex, name);
    pattern.lastIndex = end;
    if (!mayBeSecret(text.slice(start, end))) continue;
    result += text.slice(copiedUpTo, start) + REDACTED;
    copiedUpTo = end;
  }
  return result + text.slice(copiedUpTo);
}

/** Redacts the value after each secret name in prose, JSON, XML or a form's body. */
export const redactNamedValues = (text: string, isSecretName: NameTest): string =>
  LABELS.reduce((redacted, label) => redactAfter(label, redacted, isSecretName), text);
