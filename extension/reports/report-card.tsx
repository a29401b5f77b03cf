import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { readThumbnail } from '../../persistence/ring/reports.ts';
import type { Report } from '../../persistence/ring/schema.ts';
import { IconButton } from '../ui/icon.tsx';
import { countErrors } from '../viewer/errors.tsx';
import { formatDate } from '../viewer/format.ts';
import { t } from './text.ts';

const formatSize = (bytes: number): string =>
  bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;

function Thumbnail({ report: { id, errorCount } }: { report: Report }): VNode {
  const [url, setUrl] = useState<string>();
  const isBuilt = errorCount !== undefined;
  useEffect(() => {
    if (!isBuilt) return;
    const made = readThumbnail(id).then((blob) => blob && URL.createObjectURL(blob));
    void made.then(setUrl);
    return () => void made.then((madeUrl) => madeUrl && URL.revokeObjectURL(madeUrl));
  }, [id, isBuilt]);
  return <div class="thumbnail">{url && <img src={url} alt="" loading="lazy" />}</div>;
}

interface Props {
  report: Report;
  onDownload(): void;
  onDelete(): void;
}

export function ReportCard({ report, onDownload, onDelete }: Props): VNode {
  const { page, errorCount, delivery } = report;
  const isWaiting = delivery.state === 'waiting';
  const facts = [
    formatDate(report.savedAtMs),
    `${Math.round(report.footageMs / 1000)} s`,
    formatSize(report.sizeBytes),
  ];
  return (
    <li class="card">
      <Thumbnail report={report} />
      <div class="about">
        <h2 class="clip">
          <a href={`#${report.id}`}>{page.title || t('reportsUntitled')}</a>
        </h2>
        <p class="clip muted">{page.url}</p>
        <p class="card-facts muted">
          <span>{facts.join(' · ')}</span>
          {errorCount !== undefined && (
            <span class={errorCount > 0 ? 'badge error' : 'badge'}>{countErrors(errorCount)}</span>
          )}
          {report.reason === 'recovered' && (
            <span class="badge warning">{t('reportsRecovered')}</span>
          )}
          {isWaiting && <span class="badge">{t('reportsNotDownloaded')}</span>}
        </p>
      </div>
      <IconButton
        icon="download"
        label={t(isWaiting ? 'reportsDownload' : 'reportsDownloadAgain')}
        onClick={onDownload}
      />
      <IconButton icon="trash" label={t('reportsDelete')} onClick={onDelete} />
    </li>
  );
}
