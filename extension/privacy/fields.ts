/** The same for every value, so that it does not tell a password's length. */
export const MASK = '******';

/** Where text is typed. Code editors draw what is typed in plain elements. */
const TEXT_FIELDS = [
  'textarea',
  '[contenteditable]:not([contenteditable="false" i])',
  '[role="textbox"]',
  '[role="searchbox"]',
  '.monaco-editor .view-lines',
  '.CodeMirror-code',
  '.ace_text-layer',
];

export function isValidSelector(selector: string): boolean {
  try {
    // `[name="a` is valid alone, but in a list it would swallow the selectors after it.
    return document.createElement('a').matches(`${selector},a`);
  } catch {
    return false;
  }
}

/** Matches the elements whose text is masked. An invalid selector costs only itself. */
export const maskedTextSelector = (extraSelectors: string[]): string =>
  [...TEXT_FIELDS, ...extraSelectors.filter(isValidSelector)].join(',');

/** By `nodeType`, as `instanceof` fails across frames and a link has a `host` too. */
const hostOf = (node: Node | null): Element | null =>
  node?.nodeType === Node.DOCUMENT_FRAGMENT_NODE ? ((node as ShadowRoot).host ?? null) : null;

/** The element above a node, across the edge of a shadow root. */
export const parentOf = (node: Node): Element | null =>
  node.parentElement ?? hostOf(node.parentNode);

/** Whether a node lies in a masked element, in a shadow root of one, or in an editable document. */
export function isMasked(node: Node, selector: string): boolean {
  if (node.ownerDocument?.designMode === 'on') return true;
  let element = node.nodeType === Node.ELEMENT_NODE ? (node as Element) : parentOf(node);
  while (element && !element.closest(selector)) element = hostOf(element.getRootNode());
  return element !== null;
}

const BUTTON_TYPES = ['button', 'submit', 'reset', 'image'];

export const isInputButton = (element: Element): boolean =>
  element.localName === 'input' && BUTTON_TYPES.includes((element as HTMLInputElement).type);

/** Whether its `value` is the page's own. Any other element's may be typed, a custom one's too. */
export const hasPublicValue = (element: Element): boolean =>
  ['select', 'option', 'progress', 'meter', 'li'].includes(element.localName) ||
  isInputButton(element);
