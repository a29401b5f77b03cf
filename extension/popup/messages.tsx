import type { JSX } from 'preact';
import type { Status } from '../protocol.ts';
import { Icon } from '../ui/icon.tsx';
import { describeWaiting } from '../wording.ts';
import { t } from './text.ts';
import type { Recorder } from './use-recorder.ts';

const WAITING_SHOWN = 2;

export function OutcomeNote({ outcome }: Pick<Recorder, 'outcome'>): JSX.Element {
  return (
    <output>
      {outcome?.kind === 'error' && <span class="note danger">{outcome.message}</span>}
      {outcome?.kind === 'saved' && (
        <span class="note success row" title={outcome.saved.filename}>
          <span class="with-icon">
            <Icon name="check" />
            {t('popupSaved')}
          </span>
          <a href={`reports.html#${outcome.saved.reportId}`} target="_blank" rel="noopener">
            {t('popupView')}
          </a>
        </span>
      )}
    </output>
  );
}

/** Unsaved reports, but for the one that the large button saves. */
export function WaitingReports({
  status,
  send,
}: {
  status: Status;
  send: Recorder['send'];
}): JSX.Element {
  const reports = status.waitingReports.filter(({ id }) => id !== status.subject?.reportId);
  return (
    <>
      {reports.slice(0, WAITING_SHOWN).map((report) => (
        <p key={report.id} class="note warning row">
          {describeWaiting(report)}
          <button
            type="button"
            class="button small"
            onClick={() => send({ type: 'DOWNLOAD_REPORT', reportId: report.id })}
          >
            {t('popupSaveWaiting')}
          </button>
        </p>
      ))}
      {reports.length > WAITING_SHOWN && (
        <a href="reports.html" target="_blank" rel="noopener">
          {t('popupMoreWaiting', reports.length - WAITING_SHOWN)}
        </a>
      )}
    </>
  );
}
