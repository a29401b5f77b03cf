import type { eventWithTime, serializedNodeWithId } from '@rrweb/types';
import { REPLAY_EVENT } from '../../persistence/archive/replay.ts';
import { hasPublicValue, isMasked, MASK } from './fields.ts';

type Attributes = Record<string, unknown>;

/** rrweb's `IncrementalSource` and `NodeType`, whose import would bring code with it. */
const SOURCE = { mutation: 0, input: 5 } as const;
const NODE = { element: 2, text: 3 } as const;

/** Attributes in which components keep a copy of what a field holds. */
const HOLDS_VALUE =
  /^(?:(?:data-|aria-|ng-reflect-)[\w-]*|default-?)?(?:value(?:text|now)?|model)$/i;
/** Within a masked element these still give the layout, and every other attribute goes. */
const GIVES_LAYOUT =
  /^(?:class|style|id|type|role|slot|width|height|rows|cols|contenteditable|_cssText|rr_.*)$/;

const maskText = (text: string): string => text.replace(/\S/g, '*');

/**
 * Masks what fields hold, in place. rrweb's own options miss hidden and file inputs, stale `value`
 * attributes and shadow roots, so none of this is left to them.
 */
export function replayMasker(
  selector: string,
  nodeOf: (id: number) => Node | null,
): (event: eventWithTime) => void {
  /** A node that is gone cannot be judged, and counts as masked. */
  function isMaskedId(id: number): boolean {
    const node = nodeOf(id);
    return !node || isMasked(node, selector);
  }

  function maskAttributes(id: number, attributes: Attributes, isInMask: boolean): void {
    for (const name in attributes) {
      if (typeof attributes[name] !== 'string' || attributes[name] === '') continue;
      const isHidden = isInMask ? !GIVES_LAYOUT.test(name) : holdsValue(id, name) && !isPublic(id);
      if (isHidden) attributes[name] = MASK;
    }
  }

  /** Date pickers and narrow fields repeat their value as a tooltip. */
  function holdsValue(id: number, name: string): boolean {
    return name === 'title' ? nodeOf(id)?.nodeName === 'INPUT' : HOLDS_VALUE.test(name);
  }

  function isPublic(id: number): boolean {
    const element = nodeOf(id) as Element | null;
    return element !== null && hasPublicValue(element);
  }

  function maskTree(node: serializedNodeWithId, isParentMasked: boolean): void {
    if (node.type === NODE.text && isParentMasked) node.textContent = maskText(node.textContent);
    if (!('childNodes' in node)) return;
    const live = nodeOf(node.id);
    const isInMask =
      isParentMasked ||
      (node.type === NODE.element
        ? (live as Element | null)?.matches(selector) !== false
        : (live as Document | null)?.designMode === 'on');
    if (node.type === NODE.element) {
      if (node.tagName === 'style') return;
      maskAttributes(node.id, node.attributes, isInMask);
    }
    for (const child of node.childNodes) maskTree(child, isInMask);
  }

  /** Marks CSS that a script adds to a `<style>`, as the worker cannot tell it from prose. */
  function maskChange(change: object, parent: Node | null | undefined, mask: () => void): void {
    if (parent?.nodeName.toLowerCase() === 'style') Object.assign(change, { isStyle: true });
    else mask();
  }

  return ({ type, data }) => {
    if (type === REPLAY_EVENT.snapshot) maskTree(data.node, false);
    if (type !== REPLAY_EVENT.change) return;
    if (data.source === SOURCE.input && data.text && (!isPublic(data.id) || isMaskedId(data.id))) {
      data.text = MASK;
    }
    if (data.source !== SOURCE.mutation) return;
    for (const { parentId, node } of data.adds) {
      maskChange(node, nodeOf(parentId), () => maskTree(node, isMaskedId(parentId)));
    }
    for (const { id, attributes } of data.attributes)
      maskAttributes(id, attributes, isMaskedId(id));
    for (const text of data.texts) {
      maskChange(text, nodeOf(text.id)?.parentNode, () => {
        if (text.value && isMaskedId(text.id)) text.value = maskText(text.value);
      });
    }
  };
}
