import { finder } from '@medv/finder';
import { computeAccessibleName, getRole } from 'dom-accessibility-api';
import { isInputButton, isMasked, parentOf } from '../../privacy/fields.ts';

const MAX_NAME_LENGTH = 200;
/** An element with more in it is a region, and its text is not its name. */
const MAX_NAMED_DESCENDANTS = 100;
const SELECTOR_ATTRIBUTES = /^(?:name|role|type|data-(?:testid|test|cy|qa))$/;

const ROLE_WORDS: Record<string, string> = {
  textbox: 'field',
  searchbox: 'field',
  spinbutton: 'field',
  combobox: 'field',
  menuitem: 'menu item',
  img: 'image',
};

function selectorWithin(element: Element, root: Node): string {
  try {
    return finder(element, {
      root: root as Element,
      attr: (name, value) => SELECTOR_ATTRIBUTES.test(name) && /^[\w.[\]-]{1,60}$/.test(value),
      idName: (id) => /^[a-z][\w-]{0,40}$/i.test(id) && !/\d{3}/.test(id),
      // This runs before the page handles the click.
      timeoutMs: 10,
      seedMinLength: 2,
      maxNumberOfPathChecks: 200,
    });
  } catch {
    // The element has left the page, or nothing tells it from its twins.
    return element.localName;
  }
}

export function selectorOf(element: Element): string {
  const root = element.getRootNode();
  const selector = selectorWithin(element, root);
  return root instanceof ShadowRoot ? `${selectorOf(root.host)} >>> ${selector}` : selector;
}

/** Names elements as a screen reader would, but never by what a field holds. */
export class Namer {
  constructor(private readonly maskSelector: string) {}

  /** `"Email"`, or the selector where it has no name. */
  name(element: Element): string {
    const name = this.plainName(element);
    return name ? `"${name}"` : selectorOf(element);
  }

  /** `button "Pay now"` */
  roleAndName(element: Element): string {
    const role = element.matches('input[type="password" i]') ? 'textbox' : getRole(element);
    const name = this.name(element);
    if (!role) return name;
    const word = ROLE_WORDS[role] ?? role;
    return name === element.localName ? word : `${word} ${name}`;
  }

  /** Empty where it has none. */
  plainName(element: Element): string {
    const parent = parentOf(element);
    if (parent && isMasked(parent, this.maskSelector)) return '';
    const name =
      (this.canCompute(element) ? this.computeName(element) : element.getAttribute('aria-label')) ||
      element.getAttribute('placeholder') ||
      (element.matches('input, select, textarea, form') && element.getAttribute('name')) ||
      this.ownText(element);
    return name.replace(/\s+/g, ' ').trim().replace(/ ?:$/, '').slice(0, MAX_NAME_LENGTH);
  }

  private isPrivate(element: Element): boolean {
    const isInput = element.matches('input, select') && !isInputButton(element);
    return isInput || isMasked(element, this.maskSelector);
  }

  private canCompute(element: Element): boolean {
    // A list of choices is named by its label, however long it is.
    const isRegion = element.getElementsByTagName('*').length > MAX_NAMED_DESCENDANTS;
    if (isRegion && element.localName !== 'select') return false;
    // A masked element would be named by its text, unless it is a form control.
    if (this.isPrivate(element) && !('labels' in element && 'readOnly' in element)) {
      return element.localName === 'select';
    }
    const root = element.getRootNode() as Partial<Document>;
    const labels = element.getAttribute('aria-labelledby')?.split(/\s+/) ?? [];
    // With no label an input would be named by its tooltip, which may repeat its value.
    const isUnlabelled = element instanceof HTMLInputElement && !element.labels?.length;
    if (isUnlabelled && labels.length === 0 && !isInputButton(element)) return false;
    return labels.map((id) => root.getElementById?.(id)).every((l) => !l || !this.isPrivate(l));
  }

  /** A label's name takes in the value of any field within it, unless that field seems hidden. */
  private computeName(element: Element): string {
    const hidden = { getPropertyValue: () => 'none' } as unknown as CSSStyleDeclaration;
    return computeAccessibleName(element, {
      computedStyleSupportsPseudoElements: false,
      getComputedStyle: (other) =>
        other !== element && this.isPrivate(other) ? hidden : getComputedStyle(other),
    });
  }

  /** For a `<div>` that acts as a button. */
  private ownText(element: Element): string {
    const parts = element.getElementsByTagName('*');
    const isUnfit = (part: Element): boolean =>
      part.matches('script, style') || this.isPrivate(part);
    if (parts.length > 5 || [element, ...parts].some(isUnfit)) return '';
    return element.textContent;
  }
}
