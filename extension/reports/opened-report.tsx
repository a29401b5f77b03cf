import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { startReview } from '../../persistence/archive/review.ts';
import { Icon } from '../ui/icon.tsx';
import { Viewer } from '../viewer/viewer.tsx';
import type { Opened } from './open.ts';
import { toEditing } from './review/editing.tsx';
import { t } from './text.ts';

export function OpenedReport({ opened }: { opened: Opened }): VNode {
  // Kept while the panel is closed, so that closing it loses no work.
  const [review, setReview] = useState(() => startReview(opened.contents.meta));
  const [isReviewing, setIsReviewing] = useState(false);
  useEffect(() => opened.close, [opened]);

  function toggleReview(): void {
    if (!isReviewing) opened.player.set({ view: opened.player.views[0] });
    setIsReviewing(!isReviewing);
  }
  const change = (changes: Partial<typeof review>): void =>
    setReview((old) => ({ ...old, ...changes }));

  return (
    <Viewer
      showing={opened}
      editing={isReviewing ? toEditing({ opened, review, change }) : undefined}
      lead={
        <a
          class="icon-button"
          href="reports.html#"
          title={t('reportsBack')}
          aria-label={t('reportsBack')}
        >
          <Icon name="back" />
        </a>
      }
      actions={
        <button
          type="button"
          class={isReviewing ? 'button' : 'button primary'}
          onClick={toggleReview}
        >
          <Icon name={isReviewing ? 'close' : 'shield'} />
          {t(isReviewing ? 'reviewClose' : 'reviewOpen')}
        </button>
      }
    />
  );
}
