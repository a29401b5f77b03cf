import type { VNode } from 'preact';
import type { HarEntry } from '../../persistence/archive/contents.ts';
import type { PageEvent } from '../../persistence/archive/events.ts';
import { IconButton } from '../ui/icon.tsx';
import { CopyButton } from './copy-button.tsx';
import { toCurl } from './curl.ts';
import { formatDuration } from './format.ts';
import { type Removal, statusOf } from './row-line.tsx';
import type { Row } from './rows.ts';
import { t } from './text.ts';

type Fact = readonly [name: string, value: string | null | undefined];

const HEADINGS = {
  step: 'viewerStep',
  console: 'viewerConsoleLine',
  error: 'viewerError',
  request: 'viewerRequest',
} as const;

const Facts = ({ facts }: { facts: Fact[] }): VNode => (
  <dl class="facts">
    {facts
      .filter(([, value]) => value)
      .map(([name, value]) => (
        <div key={name + value}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
  </dl>
);

function Headers({
  title,
  of,
}: {
  title: string;
  of: HarEntry['request' | 'response'];
}): VNode | null {
  if (of.headers.length === 0) return null;
  return (
    <>
      <h3>{title}</h3>
      <Facts facts={of.headers.map(({ name, value }) => [name, value])} />
    </>
  );
}

function RequestDetails({ entry }: { entry: HarEntry }): VNode {
  const { request, response } = entry;
  return (
    <>
      <Facts
        facts={[
          [t('viewerStatus'), `${statusOf(entry)} ${response.statusText}`],
          [t('viewerError'), entry._error],
          [t('viewerRedirect'), response.redirectURL],
          [t('viewerType'), entry._resourceType],
          [t('viewerDuration'), formatDuration(entry.time)],
          [t('viewerTime'), entry.startedDateTime],
        ]}
      />
      <Headers title={t('viewerResponseHeaders')} of={response} />
      <Headers title={t('viewerRequestHeaders')} of={request} />
    </>
  );
}

const stackOf = (event: PageEvent): string | undefined =>
  event.kind === 'step' ? undefined : event.stack;

function typeOf(event: PageEvent): string {
  if (event.kind === 'step') return event.action;
  return event.kind === 'console' ? event.level : event.source;
}

function EventDetails({ event }: { event: PageEvent }): VNode {
  const stack = stackOf(event);
  return (
    <>
      {stack && <pre class="stack">{stack}</pre>}
      <Facts
        facts={[
          [t('viewerType'), typeOf(event)],
          [t('viewerSelector'), event.kind === 'step' ? event.selector : undefined],
          [t('viewerPage'), event.url],
          [t('viewerTime'), event.time],
        ]}
      />
    </>
  );
}

export function Details({
  row,
  removal,
  onClose,
}: {
  row: Row;
  removal?: Removal;
  onClose(): void;
}): VNode {
  const isRemoved = removal?.isRemoved(row);
  return (
    <section class="details" aria-label={t('viewerDetails')}>
      <div class="details-bar">
        <h2>{t(HEADINGS[row.kind])}</h2>
        {removal?.isExcluded(row) === false && (
          <button
            type="button"
            class="button"
            onClick={() => removal.setRemoved([row], !isRemoved)}
          >
            {t(isRemoved ? 'viewerRestore' : 'viewerRemove')}
          </button>
        )}
        {row.kind === 'request' ? (
          <CopyButton label={t('viewerCopyCurl')} text={() => toCurl(row.record.request)} />
        ) : (
          <CopyButton
            label={t('viewerCopy')}
            text={() => [row.text, stackOf(row.record)].join('\n').trim()}
          />
        )}
        <IconButton icon="close" label={t('viewerClose')} onClick={onClose} />
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it. */}
      <div class="details-body" tabIndex={0}>
        <p class="full-text">{row.text}</p>
        {row.kind === 'request' ? (
          <RequestDetails entry={row.record} />
        ) : (
          <EventDetails event={row.record} />
        )}
      </div>
    </section>
  );
}
