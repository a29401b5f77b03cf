import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { t } from './text.ts';

interface Props {
  count: number;
  onAnswer(isConfirmed: boolean): void;
}

export function ConfirmDelete({ count, onAnswer }: Props): VNode {
  const ref = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => ref.current?.showModal(), []);
  return (
    <dialog
      ref={ref}
      class="confirm"
      aria-labelledby="question"
      onClose={(event) => onAnswer(event.currentTarget.returnValue === 'delete')}
    >
      <h2 id="question">
        {count === 1 ? t('reportsDeleteOneQuestion') : t('reportsDeleteManyQuestion', count)}
      </h2>
      <p class="muted">{t('reportsDeleteHint')}</p>
      <div class="answers">
        <button type="button" class="button" onClick={() => ref.current?.close()}>
          {t('reportsCancel')}
        </button>
        <button type="button" class="button danger" onClick={() => ref.current?.close('delete')}>
          {t('reportsDelete')}
        </button>
      </div>
    </dialog>
  );
}
