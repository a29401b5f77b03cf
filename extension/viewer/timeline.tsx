import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { formatOffset } from '../../persistence/archive/summary.ts';
import { clamp, percent } from './format.ts';
import { usePlayer } from './hooks.ts';
import type { Player } from './player.ts';
import type { Row } from './rows.ts';
import { t } from './text.ts';
import { gapsOf, type Span, type View } from './views.ts';

/** Marks closer together than this share of the timeline would overlap. */
const MARK_SLOTS = 200;

interface Props {
  player: Player;
  rows: Row[];
  /** What a review has trimmed away. */
  cuts?: Span[];
  onSelect(row: Row): void;
}

const fractionOf = (timeMs: number, { startMs, endMs }: Span): number =>
  (timeMs - startMs) / (endMs - startMs || 1);

function pickMarks(rows: Row[], view: View): Row[] {
  const slots = new Map<number, Row>();
  for (const row of rows) {
    const fraction = fractionOf(row.timeMs, view);
    if (fraction < 0 || fraction > 1 || !(row.isError || row.kind === 'step')) continue;
    const slot = Math.round(fraction * MARK_SLOTS) * 2 + Number(row.isError);
    if (!slots.has(slot)) slots.set(slot, row);
  }
  return [...slots.values()];
}

function Scrubber({ player }: { player: Player }): VNode {
  const { view, timeMs } = usePlayer(player, (state) => state);
  return (
    <input
      class="scrubber"
      type="range"
      aria-label={t('viewerPosition')}
      aria-valuetext={formatOffset(timeMs - player.originMs)}
      max={Math.ceil(view.endMs - view.startMs)}
      value={timeMs - view.startMs}
      style={{ '--played': percent(fractionOf(timeMs, view)) }}
      onInput={(event) => player.set({ timeMs: view.startMs + event.currentTarget.valueAsNumber })}
    />
  );
}

export function Timeline({ player, rows, cuts = [], onSelect }: Props): VNode {
  const view = usePlayer(player, (state) => state.view);
  const marks = useMemo(() => pickMarks(rows, view), [rows, view]);
  const at = (timeMs: number): number => clamp(fractionOf(timeMs, view), 0, 1);
  const bands = (name: string, spans: Span[]): VNode[] =>
    spans
      .filter(({ startMs, endMs }) => at(endMs) > at(startMs))
      .map(({ startMs, endMs }) => (
        <span
          key={startMs}
          class={`band ${name}`}
          style={{ left: percent(at(startMs)), width: percent(at(endMs) - at(startMs)) }}
        />
      ));
  const videos = player.views.filter(({ kind }) => kind === 'video');

  return (
    <div class="timeline">
      {view.kind !== 'video' && bands('filmed', videos)}
      {bands('cut', cuts)}
      {bands('gap', videos.flatMap(gapsOf))}
      <Scrubber player={player} />
      {marks.map((row) => (
        <button
          key={row}
          type="button"
          tabIndex={-1}
          class={row.isError ? 'mark error' : 'mark step'}
          title={row.text.slice(0, 200) || t('viewerError')}
          style={{ left: percent(at(row.timeMs)) }}
          onClick={() => onSelect(row)}
        />
      ))}
    </div>
  );
}
