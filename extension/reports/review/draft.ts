import type { Review } from '../../../persistence/archive/review.ts';
import type { Opened } from '../open.ts';

/** What each piece of the review's panel is handed. */
export interface Draft {
  opened: Opened;
  review: Review;
  change(changes: Partial<Review>): void;
}

export function withMembers<Item>(
  set: ReadonlySet<Item>,
  items: Item[],
  areMembers: boolean,
): Set<Item> {
  const result = new Set(set);
  for (const item of items) {
    if (areMembers) result.add(item);
    else result.delete(item);
  }
  return result;
}
