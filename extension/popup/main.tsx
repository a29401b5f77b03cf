import '../ui/theme.css';
import './popup.css';
import { type JSX, render } from 'preact';
import { useEffect } from 'preact/hooks';
import { Footage } from './footage.tsx';
import { OutcomeNote, WaitingReports } from './messages.tsx';
import { Shortcuts } from './shortcuts.tsx';
import { StartForm } from './start-form.tsx';
import { t } from './text.ts';
import { useRecorder } from './use-recorder.ts';

const STATE_LABELS = {
  idle: 'popupIdle',
  recording: 'popupRecording',
  interrupted: 'popupInterrupted',
  stopped: 'popupStopped',
} as const;

function Popup(): JSX.Element {
  const { status, pending, outcome, send } = useRecorder();
  const state = status?.state;
  // Enter then does the one thing that the popup is most often opened for.
  useEffect(() => {
    if (state) document.querySelector<HTMLElement>('.primary')?.focus({ focusVisible: false });
  }, [state]);

  return (
    <>
      <header class="row">
        <h1 class="with-icon">
          <img src="icons/48.png" alt="" width="24" height="24" />
          Afterimage
        </h1>
        {state && <span class={`state ${state}`}>{t(STATE_LABELS[state])}</span>}
      </header>
      <main class="stack">
        {status?.subject && (
          <Footage status={status} subject={status.subject} send={send} pending={pending} />
        )}
        <OutcomeNote outcome={outcome} />
        {status && <WaitingReports status={status} send={send} />}
        {status?.isStarting && (
          <p class="note row">
            {t('popupStarting')}
            <button
              type="button"
              class="button small"
              onClick={() => send({ type: 'STOP_RECORDING' })}
            >
              {t('popupCancel')}
            </button>
          </p>
        )}
        {status && state !== 'recording' && !status.isStarting && (
          <StartForm status={status} send={send} />
        )}
      </main>
      <footer>
        <Shortcuts />
        <nav class="row">
          <a href="reports.html" target="_blank" rel="noopener">
            {t('popupReports')}
          </a>
          <a href="options.html" target="_blank" rel="noopener">
            {t('popupSettings')}
          </a>
        </nav>
      </footer>
    </>
  );
}

render(<Popup />, document.body);
