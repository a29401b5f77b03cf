import type { HarEntry } from '../../persistence/archive/contents.ts';

/** Leaves out pseudo-headers, and a name such as `@file`, which would make curl read that file. */
const HEADER_NAME = /^[\w-]+$/;

/** One word to a POSIX shell, with nothing that a terminal would act on. */
const quote = (text: string): string =>
  `'${text.replace(/\p{Cc}/gu, encodeURIComponent).replaceAll("'", `'\\''`)}'`;

export function toCurl({ method, url, headers }: HarEntry['request']): string {
  const lines = [`curl --globoff --url ${quote(url)}`];
  if (method === 'HEAD') lines.push('--head');
  else if (method !== 'GET') lines.push(`-X ${quote(method)}`);
  for (const { name, value } of headers) {
    // No body is recorded, and a server would wait for one of this length.
    if (!HEADER_NAME.test(name) || name.toLowerCase() === 'content-length') continue;
    lines.push(`-H ${quote(`${name}: ${value}`)}`);
  }
  return lines.join(' \\\n  ');
}
