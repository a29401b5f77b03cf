import {
  type HarEntry,
  type History,
  isFailedRequest,
} from '../../persistence/archive/contents.ts';
import { isError, type PageEvent } from '../../persistence/archive/events.ts';

/** One line of the list: a step, a console line, an error or a request. */
export type Row = { timeMs: number; text: string; isError: boolean } & (
  | { kind: PageEvent['kind']; record: PageEvent }
  | { kind: 'request'; record: HarEntry }
);

export const FILTERS = {
  all: (): boolean => true,
  errors: (row: Row): boolean => row.isError,
  steps: (row: Row): boolean => row.kind === 'step',
  console: (row: Row): boolean => row.kind === 'console' || row.kind === 'error',
  requests: (row: Row): boolean => row.kind === 'request',
};

export type Filter = keyof typeof FILTERS;

export function toRows({ events, requests }: History): Row[] {
  const eventRows = events.map(
    (record): Row => ({
      kind: record.kind,
      record,
      timeMs: Date.parse(record.time),
      text: record.text,
      isError: isError(record),
    }),
  );
  const requestRows = requests.map(
    (record): Row => ({
      kind: 'request',
      record,
      timeMs: Date.parse(record.startedDateTime),
      text: `${record.request.method} ${record.request.url}`,
      isError: isFailedRequest(record),
    }),
  );
  return eventRows.concat(requestRows).sort((a, b) => a.timeMs - b.timeMs);
}

/** All that the details show too, so that a search before sharing misses nothing. */
function searchableParts(row: Row): unknown[] {
  if (row.kind !== 'request') {
    const { record } = row;
    return [row.text, record.url, record.kind === 'step' ? record.selector : record.stack];
  }
  const { request, response, _error } = row.record;
  const headers = [...request.headers, ...response.headers].map((h) => `${h.name}: ${h.value}`);
  return [row.text, response.status, response.redirectURL, _error, ...headers];
}

const searchTexts = new WeakMap<Row, string>();

function searchTextOf(row: Row): string {
  const text = searchTexts.get(row) ?? searchableParts(row).join('\n').toLowerCase();
  searchTexts.set(row, text);
  return text;
}

/** The rows that hold every word of the query, in any letter case. */
export function search(rows: Row[], query: string): Row[] {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  if (words.length === 0) return rows;
  return rows.filter((row) => words.every((word) => searchTextOf(row).includes(word)));
}

/** The index of the last row at or before a time, or -1. */
export function indexAt(rows: Row[], timeMs: number): number {
  let [low, high] = [0, rows.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((rows[middle] as Row).timeMs <= timeMs) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

export interface Highlight {
  /** The latest of its repeats, which is the likeliest to be in the video. */
  row: Row;
  count: number;
}

/** The errors to show first, in order of time. Noise never pushes out an uncaught exception. */
export function highlights(errors: Row[], limit: number): Highlight[] {
  const byText = new Map<string, Highlight>();
  for (const row of errors)
    byText.set(row.text, { row, count: (byText.get(row.text)?.count ?? 0) + 1 });
  const weight = ({ row: { record } }: Highlight): number =>
    Number('source' in record && ['uncaught', 'rejection'].includes(record.source));
  return [...byText.values()]
    .sort((a, b) => weight(b) - weight(a) || b.row.timeMs - a.row.timeMs)
    .slice(0, limit)
    .sort((a, b) => a.row.timeMs - b.row.timeMs);
}
