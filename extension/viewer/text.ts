import { type Translate, translator } from '../i18n.ts';
import strings from './strings.json';

const fromBundle: Translate<typeof strings> = (key, ...substitutions) =>
  strings[key].replace(/\$(\d)/g, (_, position) => String(substitutions[position - 1]));

/** `report.html` runs outside the extension, where there is no `chrome.i18n`. */
export const t = globalThis.chrome?.i18n ? translator<typeof strings>() : fromBundle;
