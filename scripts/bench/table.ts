import { median } from '../rig/usage.ts';
import type { Figures } from './recording.ts';

export interface Spread {
  median: number;
  min: number;
  max: number;
}

/** By measure, then by column. */
export type Summary = Record<string, Record<string, Spread>>;

/** `runs` has, for each column, the figures of each round. */
export function summarize(runs: Record<string, Figures[]>): Summary {
  const summary: Summary = {};
  for (const [column, rounds] of Object.entries(runs)) {
    for (const measure of Object.keys(rounds[0] ?? {})) {
      const values = rounds.map((figures) => figures[measure] ?? Number.NaN);
      summary[measure] = {
        ...summary[measure],
        [column]: { median: median(values), min: Math.min(...values), max: Math.max(...values) },
      };
    }
  }
  return summary;
}

const digits = (value: number): string =>
  value.toFixed(Math.abs(value) >= 100 ? 0 : Math.abs(value) >= 1 ? 1 : 2);

const cell = (spread: Spread | undefined): string =>
  spread ? `${digits(spread.median)} (${digits(spread.min)} to ${digits(spread.max)})` : '';

/** A Markdown table of medians with their ranges, and a last column of one median over another. */
export function toTable(
  summary: Summary,
  columns: string[],
  [over, under]: [string, string],
): string {
  const rows = Object.entries(summary)
    .sort(([a], [b]) => (a.split(': ')[1] ?? '').localeCompare(b.split(': ')[1] ?? ''))
    .map(([measure, row]) => {
      const ratio = (row[over]?.median ?? Number.NaN) / (row[under]?.median ?? Number.NaN);
      return [
        measure,
        ...columns.map((column) => cell(row[column])),
        Number.isFinite(ratio) ? ratio.toFixed(2) : '',
      ];
    });
  const header = ['Measure', ...columns, `${over} ÷ ${under}`];
  return [header, header.map(() => '---'), ...rows]
    .map((cells) => `| ${cells.join(' | ')} |`)
    .join('\n');
}
