import { existsSync, statSync } from 'node:fs';
import { pathToFileURL } from 'node:url';

const HAS_SCHEME = /^([a-z][\w+.-]*:\/\/|about:|data:)/i;
/** Addresses, names without a dot, and anything with a port: seldom served over TLS. */
const LOOKS_LOCAL = /^([\d.]+|[^./]+|[^/]+\.localhost|[^/]+:\d+)([/?#]|$)/i;

/** Reads an address as the address bar would. */
export function urlOf(typed: string): string {
  if (existsSync(typed) && statSync(typed).isFile()) return pathToFileURL(typed).href;
  const text = typed.trim();
  const url = HAS_SCHEME.test(text)
    ? text
    : `${LOOKS_LOCAL.test(text) ? 'http' : 'https'}://${text}`;
  if (/^[./]/.test(text) || !URL.canParse(url)) {
    throw new Error(`"${typed}" is neither a web address nor a file.`);
  }
  return new URL(url).href;
}
