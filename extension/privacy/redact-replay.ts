import { MASK } from './fields.ts';
import type { Redactor } from './redact.ts';
import { REDACTED } from './secret-shapes.ts';

type Json = Record<string, unknown>;

/** `.token:hover` in a style sheet is no secret, so CSS gets only the rules for URLs. */
const HOLDS_CSS = new Set(['_cssText', 'style', 'class', 'rule', 'replace', 'replaceSync', 'set']);

/**
 * Redacts every string in rrweb events, in place, so that a field which a later rrweb adds is
 * covered too.
 */
export function redactReplay(events: unknown, redactor: Redactor): void {
  function redactAttribute(name: string, value: string): string {
    // A <meta> may hold a token under any name, and none shows in a replay.
    if (name === 'content' || name === 'srcdoc') return MASK;
    if (value !== '' && redactor.isSecretName(name)) return REDACTED;
    return HOLDS_CSS.has(name) ? redactor.url(value) : redactor.text(value);
  }

  function walk(owner: Json, isCss: boolean, areAttributes: boolean): void {
    const isStyle = isCss || owner.tagName === 'style' || owner.isStyle === true;
    for (const key in owner) {
      const value = owner[key];
      const holdsCss = isStyle || HOLDS_CSS.has(key);
      if (typeof value === 'object' && value !== null) {
        walk(value as Json, holdsCss, key === 'attributes');
      } else if (typeof value === 'string' && key !== 'tagName') {
        if (areAttributes) owner[key] = redactAttribute(key, value);
        else owner[key] = holdsCss ? redactor.url(value) : redactor.text(value);
      }
    }
  }

  walk(events as Json, false, false);
}
