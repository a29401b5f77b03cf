import type { JSX } from 'preact';
import type { Status } from '../protocol.ts';
import { Icon } from '../ui/icon.tsx';
import { describeCause, describeMoment, describeWaiting } from '../wording.ts';
import { describeLength, t } from './text.ts';
import type { Recorder } from './use-recorder.ts';

type Subject = NonNullable<Status['subject']>;

function describeHeld(
  { state, bufferedSeconds, waitingReports }: Status,
  subject: Subject,
): string {
  const recovered = waitingReports.find(({ id }) => id === subject.reportId);
  if (recovered) return describeWaiting(recovered);
  const length = describeLength(bufferedSeconds);
  if (state === 'recording') return t('popupHeld', length);
  return t('popupHeldFrom', length, describeMoment(subject.lastFrameAtMs));
}

interface Props extends Pick<Recorder, 'send' | 'pending'> {
  status: Status;
  subject: Subject;
}

/** What is held, and what can be done with it. */
export function Footage({ status, subject, send, pending }: Props): JSX.Element {
  const { state, bufferedSeconds, windowSeconds, interruption } = status;
  const isScreen = subject.source === 'screen';
  const isRecording = state === 'recording';
  return (
    <section class="stack">
      {interruption && <p class="note warning">{describeCause(interruption)}</p>}
      {subject.isConcealed && <p class="note warning">{t('popupConcealed')}</p>}
      <div class="card">
        <div class="subject">
          <Icon name={subject.source} />
          <div>
            <strong>{isScreen ? t('popupScreen') : subject.title}</strong>
            <span class="muted">
              {isScreen ? subject.title : subject.url.replace(/^https?:\/\//, '')}
            </span>
          </div>
        </div>
        <progress aria-labelledby="held" value={bufferedSeconds} max={windowSeconds} />
        <div class="row">
          <span id="held">{describeHeld(status, subject)}</span>
          <button
            id={isRecording ? 'stop' : 'discard'}
            type="button"
            class="button small"
            onClick={({ detail: clickCount }) => {
              // The second half of a double click on Stop would land on Discard.
              if (clickCount < 2)
                send({ type: isRecording ? 'STOP_RECORDING' : 'DISCARD_RECORDING' });
            }}
          >
            <Icon name={isRecording ? 'stop' : 'trash'} />
            {t(isRecording ? 'popupStop' : 'popupDiscard')}
          </button>
        </div>
      </div>
      <button
        id="save"
        type="button"
        class="button primary large"
        onClick={() => send({ type: 'SAVE_ARCHIVE' })}
      >
        <Icon name="download" />
        {pending === 'SAVE_ARCHIVE'
          ? t('popupSaving')
          : t('popupSave', describeLength(bufferedSeconds))}
      </button>
    </section>
  );
}
