/** Letters only, so that it is as valid in a URL as in prose. */
export const REDACTED = 'REDACTED';

// Every pattern here is bounded or consumes all that it scans, which keeps the time linear.

const PRIVATE_KEY = /-----BEGIN [A-Z ]{0,20}PRIVATE KEY.*?(?:-----END [A-Z ]{0,40}-----|$)/gs;
const BASE64_JSON = /eyJ[\w-]{8,}(?:\.[\w-]*){0,4}/g;
const AUTH_SCHEME = /\b(Bearer|Basic)( |%20|\+)([\w.~+/=-]{8,})/gi;
const CURL_USER = /(?<=\s(?:-u|--user) ["']?)[^\s:"']{1,200}:[^\s"']+/g;
const CARD =
  /(?<![\w-]|\d\.)(?:[2-6]\d{12,18}|[2-6]\d{3}([ \u00a0+.-])(?:\d{4}\1\d{4}\1\d{4}|\d{6}\1\d{4,5}))(?!\w)/g;

const VENDOR_KEY = new RegExp(
  `\\b(?:${[
    '[sr]k_(?:live|test)_\\w{8,}|whsec_\\w{16,}|(?:pi|seti)_[a-zA-Z\\d]{1,40}_secret_\\w{8,}', // Stripe
    'sk-(?=[\\w-]{0,100}\\w{16})[\\w-]{20,}', // OpenAI and Anthropic, but no hyphenated title
    'gh[pousr]_\\w{20,}|github_pat_\\w{20,}|glpat-[\\w-]{16,}|(?:npm|hf)_\\w{30,}',
    'xox[a-z]-[\\w-]{10,}|T[A-Z\\d]{8,12}/B[A-Z\\d]{8,12}/\\w{24}', // Slack
    '(?:bot)?\\d{8,10}:AA[\\w-]{30,}', // Telegram
    '(?:AKIA|ASIA)[A-Z0-9]{16}\\b', // AWS
    'AIza[\\w-]{30,}|ya29\\.[\\w-]{20,}', // Google
  ].join('|')})`,
  'g',
);

function passesLuhn(number: string): boolean {
  const digits = [...number.replace(/\D/g, '')].reverse().map(Number);
  const weigh = (digit: number, index: number): number =>
    index % 2 === 0 ? digit : digit * 2 - (digit > 4 ? 9 : 0);
  return digits.reduce((sum, digit, index) => sum + weigh(digit, index), 0) % 10 === 0;
}

/** Tells "Basic information", "Basic JavaScript" and "BASIC PLAN" from credentials. */
const isPlainWord = (text: string): boolean =>
  /^(?:(?:[A-Z][a-z]{2,9})?[A-Za-z][a-z-]{2,18}|[A-Z/]{1,15})\.?$/.test(text);

/** Redacts what is a secret by its look alone. */
export const redactShapes = (text: string): string =>
  text
    .replace(PRIVATE_KEY, REDACTED)
    .replace(BASE64_JSON, (found) => (found.split('.').length > 1 ? REDACTED : found))
    .replace(AUTH_SCHEME, (found, scheme, space, value) =>
      isPlainWord(value) ? found : `${scheme}${space}${REDACTED}`,
    )
    .replace(CURL_USER, REDACTED)
    .replace(VENDOR_KEY, REDACTED)
    .replace(CARD, (found) => (passesLuhn(found) ? REDACTED : found));
