/** A valid URL, as the HAR's schema wants one. */
export const REMOVED_URL = 'about:removed';

const URL_IN_TEXT = /\b(?:https?|wss?|file):\/\/[^\s"<>]+/g;
/** A URL as a parameter of another, escaped or not, as in a beacon or a link to a login. */
const URL_IN_QUERY = /(?<==)(?:https?|wss?|file)(?::|%3A)[^&]+/gi;
/** What a sentence, a stack frame or quoted JSON puts after a URL. */
const TRAILER = /(?::\d{1,9}:\d{1,9})?[).,;:!?'`\]}\\]{0,4}$/;

/** The HAR escapes more characters than a page does. Only good for comparing. */
export const comparable = (url: string): string =>
  url.replace(/%([0-7][\da-f])/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));

/** `urls` are comparable. A URL with a fragment gives away the one without. */
export function isAmong(urls: ReadonlySet<string>, url: string): boolean {
  return urls.has(comparable(url)) || urls.has(comparable(url.replace(/#.*/s, '')));
}

/**
 * A copy of some JSON in which none of the URLs is mentioned: not as the page of another row, as a
 * referrer, a redirect or a parameter, nor in a message or a stack.
 */
export function withoutMentions<Json>(json: Json, urls: ReadonlySet<string>): Json {
  if (urls.size === 0) return json;
  const scrub = (found: string): string => {
    if (isAmong(urls, found)) return REMOVED_URL;
    const url = found.replace(TRAILER, '');
    return isAmong(urls, url) ? REMOVED_URL + found.slice(url.length) : found;
  };
  const scrubParameter = (found: string): string => {
    const unescaped = comparable(found);
    const scrubbed = scrub(unescaped);
    return scrubbed === unescaped ? scrub(found) : scrubbed;
  };
  const scrubWhole = (found: string): string => scrub(found).replace(URL_IN_QUERY, scrubParameter);
  return JSON.parse(JSON.stringify(json), (_, value) =>
    typeof value === 'string' ? value.replace(URL_IN_TEXT, scrubWhole) : value,
  );
}
