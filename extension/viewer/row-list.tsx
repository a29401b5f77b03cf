import type { VNode } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { Icon } from '../ui/icon.tsx';
import { useKeys, usePlayer, useSize } from './hooks.ts';
import type { Player } from './player.ts';
import { type LineContext, type Removal, RowLine, toneOf } from './row-line.tsx';
import { indexAt, type Row } from './rows.ts';
import { t } from './text.ts';

const ROW_PX = 30;
/** Rows drawn beyond each edge, so that a fast scroll shows no blank. */
const SPARE_ROWS = 15;

interface Props {
  player: Player;
  rows: Row[];
  context: LineContext;
  selected?: Row;
  removal?: Removal;
  onSelect(row: Row): void;
}

/** Only the rows in sight are in the document, so their number does not matter. */
export function RowList({ player, rows, context, selected, removal, onSelect }: Props): VNode {
  const ref = useRef<HTMLDivElement>(null);
  const { height } = useSize(ref);
  const [topIndex, setTopIndex] = useState(0);
  const playedIndex = usePlayer(player, ({ timeMs }) => indexAt(rows, timeMs));
  const selectedIndex = useMemo(() => (selected ? rows.indexOf(selected) : -1), [rows, selected]);

  function bringIntoView(index: number): void {
    const list = ref.current;
    if (!list) return;
    const offsetPx = index * ROW_PX - list.scrollTop;
    if (offsetPx < 0 || offsetPx + ROW_PX > list.clientHeight) {
      list.scrollTop = (index - Math.floor(list.clientHeight / ROW_PX / 3)) * ROW_PX;
    }
  }
  // Choosing a row moves the playhead too, perhaps past many rows of the same time: the choice wins.
  useLayoutEffect(() => bringIntoView(playedIndex), [playedIndex, rows]);
  useLayoutEffect(() => {
    if (selectedIndex >= 0) bringIntoView(selectedIndex);
  }, [selectedIndex]);

  const select = (index: number): void => {
    const row = rows[index];
    if (row) onSelect(row);
  };
  function toggleRemoved(row?: Row): void {
    if (row && removal && !removal.isExcluded(row))
      removal.setRemoved([row], !removal.isRemoved(row));
  }
  useKeys({
    arrowdown: () => select((selectedIndex < 0 ? playedIndex : selectedIndex) + 1),
    arrowup: () => select(selectedIndex < 0 ? playedIndex : selectedIndex - 1),
    delete: () => toggleRemoved(selected),
    backspace: () => toggleRemoved(selected),
  });

  const first = Math.max(0, Math.min(topIndex, rows.length - 1) - SPARE_ROWS);
  const drawn = rows.slice(first, first + Math.ceil(height / ROW_PX) + 2 * SPARE_ROWS);
  const isSelectedDrawn = selected && drawn.includes(selected);

  function drawRow(row: Row, index: number): VNode {
    const isRemoved = removal?.isRemoved(row);
    const classes = [
      'row',
      toneOf(row),
      index === playedIndex && 'current',
      isRemoved && 'removed',
    ];
    return (
      // biome-ignore lint/a11y/useKeyWithClickEvents: the arrow keys and Delete are bound above.
      <div
        key={index}
        id={`row-${index}`}
        role="option"
        tabIndex={-1}
        aria-selected={row === selected}
        aria-description={isRemoved ? t('viewerRemoved') : undefined}
        aria-posinset={index + 1}
        aria-setsize={rows.length}
        class={classes.filter(Boolean).join(' ')}
        style={{ top: `${index * ROW_PX}px`, height: `${ROW_PX}px` }}
        onClick={({ target }) => {
          ref.current?.focus();
          if ((target as Element).closest('.remove')) toggleRemoved(row);
          else onSelect(row);
        }}
      >
        <RowLine row={row} context={context} />
        {removal?.isExcluded(row) === false && (
          <span class="remove" title={t(isRemoved ? 'viewerRestore' : 'viewerRemove')}>
            <Icon name={isRemoved ? 'restore' : 'trash'} />
          </span>
        )}
      </div>
    );
  }

  return (
    <div
      ref={ref}
      class="rows"
      role="listbox"
      tabIndex={0}
      aria-label={t('viewerLog')}
      aria-activedescendant={isSelectedDrawn ? `row-${selectedIndex}` : undefined}
      onScroll={(event) => setTopIndex(Math.floor(event.currentTarget.scrollTop / ROW_PX))}
    >
      <div style={{ height: `${rows.length * ROW_PX}px` }}>
        {drawn.map((row, offset) => drawRow(row, first + offset))}
      </div>
    </div>
  );
}
