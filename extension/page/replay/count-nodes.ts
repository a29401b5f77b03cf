/** Counts as rrweb would visit, with shadow roots and frames, but gives up past `limit`. */
export function countNodes(root: Node, limit: number): number {
  let count = 0;
  const pending = [root];
  for (let node = pending.pop(); node && count <= limit; node = pending.pop()) {
    count++;
    const { shadowRoot, contentDocument } = node as Partial<HTMLIFrameElement>;
    for (const next of [node === root ? null : node.nextSibling, node.firstChild]) {
      if (next) pending.push(next);
    }
    if (shadowRoot) pending.push(shadowRoot);
    if (contentDocument?.nodeType) pending.push(contentDocument);
  }
  return count;
}

/** How many nodes some mutations touch. It too gives up past `limit`. */
export function countChanges(records: MutationRecord[], limit: number): number {
  let count = records.length;
  for (const { type, addedNodes, removedNodes } of records) {
    if (type !== 'childList') continue;
    for (const nodes of [addedNodes, removedNodes]) {
      for (const node of nodes) {
        if (count > limit) return count;
        count += countNodes(node, limit - count);
      }
    }
  }
  return count;
}
