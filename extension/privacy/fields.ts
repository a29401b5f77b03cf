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

function isValidSelector(selector: string): boolean {
  try {
    // With one more after it, as `[name="a"` is valid alone and would spoil the list.
    document.createDocumentFragment().querySelector(`${selector},a`);
    return true;
  } catch {
    return false;
  }
}

/** Matches the elements whose text is masked. An invalid selector costs only itself. */
export const maskedTextSelector = (extraSelectors: string[]): string =>
  [...TEXT_FIELDS, ...extraSelectors.filter(isValidSelector)].join(',');

/** The element above a node, across the edge of a shadow root. */
export const parentOf = (node: Node): Element | null =>
  node.parentNode?.nodeType === Node.DOCUMENT_FRAGMENT_NODE
    ? ((node.parentNode as ShadowRoot).host ?? null)
    : node.parentElement;

/** Whether a node lies in a masked element, in a shadow root of one, or in an editable document. */
export function isMasked(node: Node, selector: string): boolean {
  if (node.ownerDocument?.designMode === 'on') return true;
  let element = node.nodeType === Node.ELEMENT_NODE ? (node as Element) : parentOf(node);
  while (element && !element.closest(selector)) {
    element = (element.getRootNode() as Partial<ShadowRoot>).host as Element | null;
    // A detached link is its own root, and its `host` is a string.
    if (typeof element === 'string') return false;
  }
  return Boolean(element);
}

const BUTTON_TYPES = ['button', 'submit', 'reset', 'image'];

export const isInputButton = (element: Element): boolean =>
  element.localName === 'input' && BUTTON_TYPES.includes((element as HTMLInputElement).type);

/** Whether its `value` is the page's own. Any other element's may be typed, a custom one's too. */
export const hasPublicValue = (element: Element): boolean =>
  ['select', 'option', 'progress', 'meter', 'li'].includes(element.localName) ||
  isInputButton(element);
