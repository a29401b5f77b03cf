import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { type LineContext, type Removal, RowLine } from './row-line.tsx';
import { highlights, type Row } from './rows.ts';
import { t } from './text.ts';

const MAX_SHOWN = 3;

interface Props {
  errors: Row[];
  context: LineContext;
  removal?: Removal;
  onSelect(row: Row): void;
  onShowAll(): void;
}

export const countErrors = (count: number): string =>
  count === 1 ? t('viewerOneError') : t('viewerManyErrors', count.toLocaleString());

/** Keeps the errors in sight, wherever the list is scrolled to. */
export function Errors({ errors, context, removal, onSelect, onShowAll }: Props): VNode {
  const shown = useMemo(() => highlights(errors, MAX_SHOWN), [errors]);
  return (
    <section class="errors" aria-label={t('viewerErrors')}>
      <div class="errors-bar">
        <h2>{countErrors(errors.length)}</h2>
        {errors.length > shown.length && (
          <button type="button" class="link" onClick={onShowAll}>
            {t('viewerShowAll')}
          </button>
        )}
      </div>
      {shown.map(({ row, count }) => (
        <button
          key={row.text}
          type="button"
          class={removal?.isRemoved(row) ? 'line removed' : 'line'}
          onClick={() => onSelect(row)}
        >
          <RowLine row={row} context={context} />
          {count > 1 && <span class="took">×{count}</span>}
        </button>
      ))}
    </section>
  );
}
