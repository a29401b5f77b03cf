import {
  applyReview,
  isExcluded,
  isRemoved,
  keptPictures,
  subjectOf,
} from '../../../persistence/archive/review.ts';
import type { Editing } from '../../viewer/viewer.tsx';
import { type Span, spanOf } from '../../viewer/views.ts';
import { CoverLayer, coverableView } from './covers.tsx';
import { type Draft, withMembers } from './draft.ts';
import { Panel } from './panel.tsx';

function cutsOf({ opened, review: { trim } }: Draft): Span[] {
  const { video } = opened.contents.meta;
  if (!video) return [];
  const { startMs, endMs } = spanOf(video);
  return [
    { startMs, endMs: startMs + trim.startMs },
    { startMs: startMs + trim.endMs, endMs },
  ];
}

/** Lays a review over the viewer. */
export function toEditing(draft: Draft): Editing {
  const { opened, review, change } = draft;
  const { meta } = opened.contents;
  return {
    panel: <Panel {...draft} />,
    cuts: cutsOf(draft),
    result: () => applyReview(opened.contents, review, keptPictures(opened.contents, review)),
    overlay: (view) => view === coverableView(opened) && <CoverLayer {...draft} />,
    removal: {
      isRemoved: ({ record }) => isRemoved(record, review, meta),
      isExcluded: ({ record }) => isExcluded(record, review, meta),
      setRemoved(rows, areRemoved) {
        const subjects = rows.map(({ record }) => subjectOf(record));
        change({ removed: withMembers(review.removed, subjects, areRemoved) });
      },
    },
  };
}
