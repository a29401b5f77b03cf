import type { VNode } from 'preact';
import { useCallback, useEffect, useRef, useState } from 'preact/hooks';
import { messageOf } from '../../persistence/errors.ts';
import { listReports } from '../../persistence/ring/reports.ts';
import type { Report } from '../../persistence/ring/schema.ts';
import { ask, type Request } from '../protocol.ts';
import { Icon } from '../ui/icon.tsx';
import { Message } from '../viewer/frame.tsx';
import { ConfirmDelete } from './confirm-delete.tsx';
import { ReportCard } from './report-card.tsx';
import { t } from './text.ts';

/** IndexedDB tells nobody of a change, and a save can come while this page is in view. */
const REFRESH_MS = 1000;

interface Props {
  onFile(file: File): void;
  onProblem(problem: string): void;
}

export function ReportList({ onFile, onProblem }: Props): VNode {
  const pickerRef = useRef<HTMLInputElement>(null);
  const [reports, setReports] = useState<Report[]>();
  const [doomedIds, setDoomedIds] = useState<string[]>();
  const fail = useCallback((error: unknown) => onProblem(messageOf(error)), [onProblem]);
  const refresh = useCallback(() => listReports().then(setReports, fail), [fail]);
  const send = (request: Request): Promise<void> => ask(request).then(refresh, fail);

  useEffect(() => {
    void refresh();
    const timer = setInterval(() => document.hidden || refresh(), REFRESH_MS);
    return () => clearInterval(timer);
  }, [refresh]);

  // A recovered report has no thumbnail or count of errors until its archive is built.
  const unbuiltId = reports?.find(({ errorCount }) => errorCount === undefined)?.id;
  useEffect(() => {
    if (unbuiltId) ask({ type: 'BUILD_REPORT', reportId: unbuiltId }).then(refresh, fail);
  }, [unbuiltId, refresh, fail]);

  function pick(input: HTMLInputElement): void {
    const file = input.files?.[0];
    if (file) onFile(file);
  }
  function answer(isConfirmed: boolean): void {
    if (isConfirmed && doomedIds) void send({ type: 'DELETE_REPORTS', reportIds: doomedIds });
    setDoomedIds(undefined);
  }

  return (
    <main class="reports">
      <div class="reports-bar">
        <span class="logo" />
        <div class="heading">
          <h1>{t('reportsTitle')}</h1>
          <p class="muted">{t('reportsStored')}</p>
        </div>
        {reports && reports.length > 0 && (
          <button
            type="button"
            class="button"
            onClick={() => setDoomedIds(reports.map(({ id }) => id))}
          >
            {t('reportsDeleteAll')}
          </button>
        )}
        <button type="button" class="button primary" onClick={() => pickerRef.current?.click()}>
          <Icon name="folder" />
          {t('reportsOpenZip')}
        </button>
        <input
          ref={pickerRef}
          type="file"
          accept=".zip"
          hidden
          onChange={(event) => pick(event.currentTarget)}
        />
      </div>
      {reports?.length === 0 && <Message title={t('reportsEmpty')} hint={t('reportsEmptyHint')} />}
      <ul class="cards">
        {reports?.map((report) => (
          <ReportCard
            key={report.id}
            report={report}
            onDownload={() => send({ type: 'DOWNLOAD_REPORT', reportId: report.id })}
            onDelete={() => setDoomedIds([report.id])}
          />
        ))}
      </ul>
      <p class="drop-hint muted">{t('reportsDropHint')}</p>
      {doomedIds && <ConfirmDelete count={doomedIds.length} onAnswer={answer} />}
    </main>
  );
}
