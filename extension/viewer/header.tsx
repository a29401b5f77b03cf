import type { ComponentChildren, VNode } from 'preact';
import type { ArchiveContents } from '../../persistence/archive/contents.ts';
import { summarize } from '../../persistence/archive/summary.ts';
import { CopyButton } from './copy-button.tsx';
import { formatDate } from './format.ts';
import { t } from './text.ts';

interface Props {
  contents: ArchiveContents;
  /** What Copy as Markdown describes. */
  toShare(): ArchiveContents;
  lead: ComponentChildren;
  actions?: ComponentChildren;
}

export const titleOf = ({ meta }: ArchiveContents): string =>
  meta.title || meta.page.title || t('viewerUntitled');

export function Header({ contents, toShare, lead, actions }: Props): VNode {
  const { page, viewport, savedAt, browser, os, locale, reason } = contents.meta;
  const size = viewport && `${viewport.width} × ${viewport.height}`;
  const facts = [formatDate(savedAt), browser, os, size, locale].filter(Boolean).join(' · ');
  return (
    <header class="header">
      {lead}
      <div class="heading">
        <h1>
          <span class="clip">{titleOf(contents)}</span>
          {reason === 'recovered' && <span class="badge warning">{t('viewerRecovered')}</span>}
        </h1>
        <p class="muted">
          <span class="clip address" title={page.url}>
            {page.url}
          </span>
          <span class="clip" title={facts}>
            {facts}
          </span>
        </p>
      </div>
      <CopyButton label={t('viewerCopyMarkdown')} text={() => summarize(toShare())} />
      {actions}
    </header>
  );
}

/** What the sender wrote, and what the report lacks. */
export function Notes({ contents: { meta } }: { contents: ArchiveContents }): VNode {
  return (
    <div class="notes">
      {meta.description && <p class="description">{meta.description}</p>}
      {meta.warnings.length > 0 && (
        <details class="warnings">
          <summary>{t('viewerWarnings', meta.warnings.length)}</summary>
          <ul>
            {meta.warnings.map((warning) => (
              <li key={warning}>{warning}</li>
            ))}
          </ul>
        </details>
      )}
    </div>
  );
}
