import { redactNamedValues, trailerOf } from './named-values.ts';
import { secretNameTest } from './secret-names.ts';
import { REDACTED, redactShapes } from './secret-shapes.ts';

/** Each function takes time in proportion to its input, whatever that is. */
export interface Redactor {
  /** For a URL, or for code that holds URLs and whose `name: value` pairs are no secrets, as CSS. */
  url(url: string): string;
  /** For anything else, with the URLs in it. */
  text(text: string): string;
  isSecretName(name: string): boolean;
}

const CREDENTIALS = /(?<=\/\/)[^\s/?#"<>]{1,2000}@/g;
const PARAMETER = /([?&#;])([^\s=?&#;"'<>]{1,100})=([^\s&#"<>]*)/g;
/** As in `/reset-password/3f9a…`. The digit tells a token from a long word. */
const PATH_PAIR = /(?<=\/([\w-]{1,40})\/)(?=[\w-]{0,40}\d)[\w-]{16,}(?![\w.-])/g;
/** Secret in a URL, as in OAuth and CAS, though `code: 500` in a log line is not. */
const SECRET_PARAMETER = /^(?:code|ticket)$/i;
const SECRET_PATH = /^(?:reset|verif|confirm|invit|activat|magic-?link)/i;
/** A path's segment or a fragment, which can hold a whole URL or JSON in escapes. */
const SEGMENT = /[^\s/?&#="'<>]+/g;
const ESCAPE = /%([2-7][\da-f])/gi;
/** A URL within a parameter of a URL within a parameter, and so on. */
const MAX_NESTING = 4;
/** No rule applies to text without one of these, and most text in a page has none. */
const MAY_HOLD_SECRET = /[:：=/%[_-]|\d{4}|[a-z]\d|\d[a-z]|eyJ|A[KS]IA|AIza|ya29|bearer|basic/i;

/** Only ASCII escapes matter to the rules, and unlike `decodeURIComponent` this never throws. */
const decode = (text: string): string =>
  text.replace(ESCAPE, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));

const hasEscape = (text: string): boolean => text.search(ESCAPE) !== -1;

const encode = (text: string): string =>
  text.replace(/[ "#&/:<=>?{}]/g, (character) => encodeURIComponent(character));

function decodeName(name: string): string {
  try {
    return decodeURIComponent(name);
  } catch {
    return decode(name);
  }
}

/** `extraNames` are names that the user holds secret, beside the built-in ones. */
export function createRedactor(extraNames: string[]): Redactor {
  const isSecretName = secretNameTest(extraNames);

  function redactParameter(name: string, value: string, depth: number): string {
    if (value === '') return value;
    if (SECRET_PARAMETER.test(name) || isSecretName(decodeName(name))) {
      return REDACTED + (value.match(/'[,;)]{0,3}$/)?.[0] ?? trailerOf(value));
    }
    return redactNested(value, depth);
  }

  function redactNested(value: string, depth: number): string {
    if (depth === MAX_NESTING) return REDACTED;
    const decoded = decode(value);
    const redacted = redactText(decoded, depth + 1);
    if (redacted === decoded) return value;
    return decoded === value ? redacted : encode(redacted);
  }

  function redactUrl(url: string, depth: number): string {
    const redacted = redactShapes(url)
      .replace(CREDENTIALS, `${REDACTED}@`)
      .replace(PATH_PAIR, (value, name) =>
        SECRET_PATH.test(name) || isSecretName(name) ? REDACTED : value,
      )
      .replace(
        PARAMETER,
        (_, lead, name, value) => `${lead}${name}=${redactParameter(name, value, depth)}`,
      );
    if (!hasEscape(redacted)) return redacted;
    return redacted.replace(SEGMENT, (segment) =>
      hasEscape(segment) ? redactNested(segment, depth) : segment,
    );
  }

  function redactText(text: string, depth: number): string {
    if (!MAY_HOLD_SECRET.test(text)) return text;
    return redactNamedValues(redactUrl(text, depth), isSecretName);
  }

  return { url: (url) => redactUrl(url, 0), text: (text) => redactText(text, 0), isSecretName };
}
