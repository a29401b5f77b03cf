import { median } from '../rig/usage.ts';
import type { Figures } from './figures.ts';

export interface Spread {
  median: number;
  min: number;
  max: number;
}

/** By measure, then by column. */
export type Summary = Record<string, Record<string, Spread>>;

/** Each round has the figures of each column. */
export function summarize(rounds: Record<string, Figures>[]): Summary {
  const summary: Summary = {};
  for (const [column, figures] of Object.entries(rounds[0] ?? {})) {
    for (const measure of Object.keys(figures)) {
      const values = rounds.map((round) => round[column]?.[measure] ?? Number.NaN);
      const spread = { median: median(values), min: Math.min(...values), max: Math.max(...values) };
      summary[measure] = { ...summary[measure], [column]: spread };
    }
  }
  return summary;
}

const digits = (value: number): string =>
  value.toFixed(Math.abs(value) >= 100 ? 0 : Math.abs(value) >= 1 ? 1 : 2);

function cell(spread: Spread | undefined): string {
  if (!spread) return '';
  const [middle, min, max] = [spread.median, spread.min, spread.max].map(digits);
  return min === max ? `${middle}` : `${middle} (${min} to ${max})`;
}

/** An added cost that was 0 or less in some round is lost in the noise, and gives no ratio. */
function ratio(over: Spread | undefined, under: Spread | undefined): string {
  return over && under && under.min > 0 ? (over.median / under.median).toFixed(2) : '';
}

/** A Markdown table of medians with their ranges, and a last column of one median over another. */
export function toTable(
  summary: Summary,
  columns: string[],
  [over, under]: [string, string],
): string {
  const rows = Object.entries(summary)
    .sort(([a], [b]) => (a.split(': ')[1] ?? '').localeCompare(b.split(': ')[1] ?? ''))
    .map(([measure, row]) => [
      measure,
      ...columns.map((column) => cell(row[column])),
      ratio(row[over], row[under]),
    ]);
  const header = ['Measure', ...columns, `${over} ÷ ${under}`];
  return [header, header.map(() => '---'), ...rows]
    .map((cells) => `| ${cells.join(' | ')} |`)
    .join('\n');
}
