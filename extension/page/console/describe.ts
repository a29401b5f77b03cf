import { clip as clipTo } from '../../../persistence/clip.ts';

const MAX_DEPTH = 3;
const MAX_ENTRIES = 20;
const MAX_STRING_LENGTH = 2000;
/** For one value with all that is in it. */
const MAX_VALUES = 150;
const MAX_ARGUMENTS = 20;
const OWN_FRAME = /(?:afterimage|chrome-extension):\/\//;

interface Walk {
  ancestors: unknown[];
  valuesLeft: number;
}

export const clip = (text: string, length = MAX_STRING_LENGTH): string => clipTo(text, length);

/** Unlike `instanceof`, this holds for an object from another frame. */
const tagOf = (value: unknown): string => Object.prototype.toString.call(value).slice(8, -1);

const isError = (value: unknown): value is Error =>
  value instanceof Error || tagOf(value) === 'Error';

/** The frames of an error's stack, less the extension's own. */
export function stackOf(value: unknown): string | undefined {
  try {
    if (!isError(value)) return undefined;
    const frames = clip(String(value.stack), 20_000)
      .split('\n')
      .filter((line) => /^\s+at /.test(line) && !OWN_FRAME.test(line));
    return clip(frames.join('\n'), 4000) || undefined;
  } catch {
    return undefined;
  }
}

function list<Entry>(entries: Iterable<Entry>, walk: Walk, show: (entry: Entry) => string): string {
  const shown: string[] = [];
  for (const entry of entries) {
    const isFull = shown.length === MAX_ENTRIES || walk.valuesLeft <= 0;
    shown.push(isFull ? '…' : show(entry));
    if (isFull) break;
  }
  return shown.join(', ');
}

/** A getter is the page's code, and is never run. */
function describeProperty(owner: object, key: string | number, walk: Walk): string {
  const property = Object.getOwnPropertyDescriptor(owner, key);
  return property?.get ? '(getter)' : describeValue(property?.value, walk);
}

/** Never its value or text, which may have been typed. */
function describeNode(node: Node): string {
  if (!(node instanceof Element)) return node.nodeName;
  const classes = [...node.classList].slice(0, 3).map((name) => `.${name}`);
  const id = node.getAttribute('id');
  return clip(`<${node.localName}${id ? `#${id}` : ''}${classes.join('')}>`, 200);
}

function describeObject(value: object, walk: Walk): string {
  const show = (inner: unknown): string => describeValue(inner, walk);
  const tag = tagOf(value);
  if (isError(value)) {
    const cause = Object.hasOwn(value, 'cause') && describeProperty(value, 'cause', walk);
    return clip(`${value.name}: ${value.message}`) + (cause ? ` (cause: ${cause})` : '');
  }
  if (typeof Node !== 'undefined' && value instanceof Node) return describeNode(value);
  if (value instanceof Date) return value.toJSON() ?? 'Invalid Date';
  if (['RegExp', 'URL', 'URLSearchParams', 'String'].includes(tag)) return clip(String(value));
  if (ArrayBuffer.isView(value)) return `${tag}(${value.byteLength} bytes)`;
  if (walk.ancestors.length > MAX_DEPTH || tag === 'Window') return `[${tag}]`;
  if (Array.isArray(value)) {
    return `[${list(value.keys(), walk, (index) => describeProperty(value, index, walk))}]`;
  }
  if (value instanceof Set) return `Set {${list(value, walk, show)}}`;
  if (value instanceof Map) {
    return `Map {${list(value, walk, ([key, inner]) => `${show(key)} => ${show(inner)}`)}}`;
  }
  const showProperty = (key: string): string =>
    `${clip(key, 100)}: ${describeProperty(value, key, walk)}`;
  return `${tag === 'Object' ? '' : `${tag} `}{${list(Object.keys(value), walk, showProperty)}}`;
}

function describeValue(value: unknown, walk: Walk): string {
  walk.valuesLeft--;
  if (typeof value === 'string') return JSON.stringify(clip(value, 300));
  if (typeof value === 'bigint') return clip(`${value}n`);
  if (typeof value === 'function') return '[Function]';
  if (typeof value !== 'object' || value === null) return clip(String(value));
  if (walk.ancestors.includes(value)) return '[Circular]';
  if (walk.ancestors.length > 2 * MAX_DEPTH) return '…';
  walk.ancestors.push(value);
  try {
    return describeObject(value, walk);
  } catch {
    return '[Unreadable]';
  } finally {
    walk.ancestors.pop();
  }
}

/** Any value as a short text. It never throws. */
export const describe = (value: unknown): string =>
  clip(
    typeof value === 'string'
      ? value
      : describeValue(value, { ancestors: [], valuesLeft: MAX_VALUES }),
  );

/** The arguments of a console call, with `%s` and its kin filled in. */
export function describeArguments(values: unknown[]): string[] {
  const [first, ...rest] = values.slice(0, MAX_ARGUMENTS);
  if (values.length === 0) return [];
  if (typeof first !== 'string') return [first, ...rest].map(describe);
  const filled = clip(first).replace(/%[sdifoOc]/g, (specifier) => {
    if (rest.length === 0) return specifier;
    const value = rest.shift();
    return specifier === '%c' ? '' : describe(value);
  });
  return [clip(filled), ...rest.map(describe)];
}
