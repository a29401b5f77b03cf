import { MASK } from './fields.ts';
import type { Redactor } from './redact.ts';
import { REDACTED } from './secret-shapes.ts';

type Json = Record<string, unknown>;

/** `.token:hover` in a style sheet is no secret, so CSS gets only the rules for URLs. */
const HOLDS_CSS = new Set(['_cssText', 'style', 'class', 'rule', 'replace', 'replaceSync', 'set']);

/** An inline image or font is long enough to spell a secret name by chance, and would break. */
const INLINE_FILE =
  /(data:(?:image|font|application\/(?:x-)?font)[\w/+.;=-]{0,60};base64,[\w+/=]+)/;

const aroundFiles = (text: string, redact: (text: string) => string): string =>
  text.includes(';base64,')
    ? text
        .split(INLINE_FILE)
        .map((part, index) => (index % 2 ? part : redact(part)))
        .join('')
    : redact(text);

/**
 * Redacts every string in rrweb events, in place, so that a field which a later rrweb adds is
 * covered too.
 */
export function redactReplay(events: unknown, redactor: Redactor): void {
  const redact = (text: string, isCss: boolean): string =>
    aroundFiles(text, isCss ? redactor.url : redactor.text);

  function redactAttribute(name: string, value: string): string {
    // A <meta> may hold a token under any name, and none shows in a replay.
    if (name === 'content' || name === 'srcdoc') return MASK;
    if (value !== '' && redactor.isSecretName(name)) return REDACTED;
    return redact(value, HOLDS_CSS.has(name));
  }

  function walk(owner: Json, isCss: boolean, areAttributes: boolean): void {
    const isStyle = isCss || owner.tagName === 'style' || owner.isStyle === true;
    for (const key in owner) {
      const value = owner[key];
      const holdsCss = isStyle || HOLDS_CSS.has(key);
      if (typeof value === 'object' && value !== null) {
        walk(value as Json, holdsCss, key === 'attributes');
      } else if (typeof value === 'string' && key !== 'tagName') {
        owner[key] = areAttributes ? redactAttribute(key, value) : redact(value, holdsCss);
      }
    }
  }

  walk(events as Json, false, false);
}
