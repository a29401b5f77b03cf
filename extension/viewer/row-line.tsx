import type { VNode } from 'preact';
import type { HarEntry } from '../../persistence/archive/contents.ts';
import { formatOffset } from '../../persistence/archive/summary.ts';
import { Icon } from '../ui/icon.tsx';
import { formatDuration } from './format.ts';
import type { Row } from './rows.ts';
import { t } from './text.ts';

/** More than fits on a line. Laying out a megabyte of text would stall the scroll. */
const MAX_LINE_LENGTH = 300;

/** How a review marks rows as removed. */
export interface Removal {
  isRemoved(row: Row): boolean;
  /** It goes with a whole part or a trim, and cannot come back alone. */
  isExcluded(row: Row): boolean;
  setRemoved(rows: Row[], isRemoved: boolean): void;
}

export function statusOf({ response, _pending }: HarEntry): string {
  if (response.status > 0) return String(response.status);
  return t(_pending ? 'viewerPending' : 'viewerFailed');
}

export function toneOf({ isError, record }: Row): string {
  if (isError) return 'error';
  return 'level' in record && record.level === 'warn' ? 'warning' : '';
}

/** The page's own origin says nothing new, and would push each path out of sight. */
const shorten = (text: string, pageUrl: string): string =>
  text
    .slice(0, MAX_LINE_LENGTH)
    .replace(/\bhttps?:\/\/[^/\s]+(?=\/\S)/g, (origin) =>
      pageUrl.startsWith(`${origin}/`) ? '' : origin,
    );

export interface LineContext {
  originMs: number;
  pageUrl: string;
}

export function RowLine({ row, context }: { row: Row; context: LineContext }): VNode {
  return (
    <>
      <span class="time">{formatOffset(row.timeMs - context.originMs)}</span>
      <Icon name={row.kind} />
      <span class={`clip text ${row.kind}`}>{shorten(row.text, context.pageUrl)}</span>
      {row.kind === 'request' && (
        <>
          {row.record.time > 0 && <span class="took">{formatDuration(row.record.time)}</span>}
          <span class="status">{statusOf(row.record)}</span>
        </>
      )}
    </>
  );
}
