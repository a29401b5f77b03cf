import type { VNode } from 'preact';
import { useMemo, useRef, useState } from 'preact/hooks';
import { Details } from './details.tsx';
import { Errors } from './errors.tsx';
import { useKeys } from './hooks.ts';
import type { Player } from './player.ts';
import type { Removal } from './row-line.tsx';
import { RowList } from './row-list.tsx';
import { FILTERS, type Filter, indexAt, type Row, search } from './rows.ts';
import { t } from './text.ts';

const FILTER_LABELS = [
  ['all', 'viewerAll'],
  ['errors', 'viewerErrors'],
  ['steps', 'viewerSteps'],
  ['console', 'viewerConsole'],
  ['requests', 'viewerRequests'],
] as const;

const compact = new Intl.NumberFormat(undefined, { notation: 'compact' });

interface Props {
  player: Player;
  rows: Row[];
  pageUrl: string;
  selected?: Row;
  removal?: Removal;
  onSelect(row: Row | undefined): void;
}

export function Log({ player, rows, pageUrl, selected, removal, onSelect }: Props): VNode {
  const searchRef = useRef<HTMLInputElement>(null);
  const [filter, setFilter] = useState<Filter>('all');
  const [query, setQuery] = useState('');
  const errors = useMemo(() => rows.filter(FILTERS.errors), [rows]);
  const tabs = useMemo(() => {
    const found = search(rows, query);
    return FILTER_LABELS.map(([name, label]) => ({
      name,
      label,
      rows: found.filter(FILTERS[name]),
    }));
  }, [rows, query]);
  const shown = tabs.find(({ name }) => name === filter)?.rows ?? rows;
  const context = { originMs: player.originMs, pageUrl };

  function selectNextError(): void {
    const index = selected?.isError
      ? errors.indexOf(selected)
      : indexAt(errors, player.state.timeMs);
    onSelect(errors[index + 1] ?? errors[0]);
  }
  function showAllErrors(): void {
    setFilter('errors');
    setQuery('');
  }
  useKeys({
    e: selectNextError,
    '/': () => searchRef.current?.select(),
    ...(selected && { escape: () => onSelect(undefined) }),
  });

  return (
    <section class="log" aria-label={t('viewerLog')}>
      {errors.length > 0 && (
        <Errors {...{ errors, context, removal, onSelect }} onShowAll={showAllErrors} />
      )}
      <fieldset class="filters" aria-label={t('viewerFilters')}>
        {tabs.map(({ name, label, rows: { length } }) => (
          <button
            key={name}
            type="button"
            aria-pressed={name === filter}
            onClick={() => setFilter(name)}
          >
            {t(label)} <span class="count">{compact.format(length)}</span>
          </button>
        ))}
      </fieldset>
      <div class="search">
        <input
          ref={searchRef}
          type="search"
          aria-label={t('viewerKeySearch')}
          placeholder={t('viewerSearch')}
          value={query}
          onInput={(event) => setQuery(event.currentTarget.value)}
        />
        {removal && shown.length > 0 && (query || filter !== 'all') && (
          <button type="button" class="button" onClick={() => removal.setRemoved(shown, true)}>
            {t('viewerRemoveShown', shown.length.toLocaleString())}
          </button>
        )}
      </div>
      {shown.length > 0 ? (
        <RowList {...{ player, context, selected, removal, onSelect }} rows={shown} />
      ) : (
        <p class="no-rows muted">{t(rows.length > 0 ? 'viewerNoMatches' : 'viewerNoRows')}</p>
      )}
      {selected && <Details row={selected} removal={removal} onClose={() => onSelect(undefined)} />}
    </section>
  );
}
