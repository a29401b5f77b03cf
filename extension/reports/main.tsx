import { render, type VNode } from 'preact';
import { useCallback, useEffect, useRef, useState } from 'preact/hooks';
import { messageOf } from '../../persistence/errors.ts';
import { IconButton } from '../ui/icon.tsx';
import { DropZone } from './drop-zone.tsx';
import { type Opened, openStored, openZip } from './open.ts';
import { OpenedReport } from './opened-report.tsx';
import { ReportList } from './report-list.tsx';
import { t } from './text.ts';
import './reports.css';

type Screen = { name: 'list' | 'opening' } | { name: 'report'; opened: Opened };

/** `#<id>` is a stored report. A file has no address, only a step in the history to go back from. */
const FILE_HASH = '#file';

function App(): VNode {
  const [screen, setScreen] = useState<Screen>({ name: 'opening' });
  const [problem, setProblem] = useState<string>();
  /** Rises with each request, so that a slow one never replaces a later one. */
  const turn = useRef(0);

  /** Says whether it is now shown. Where it fails, what was shown before stays. */
  const show = useCallback(async (opening: Promise<Opened>): Promise<boolean> => {
    const myTurn = ++turn.current;
    setProblem(undefined);
    try {
      const opened = await opening;
      if (myTurn === turn.current) setScreen({ name: 'report', opened });
      else opened.close();
      return myTurn === turn.current;
    } catch (error) {
      if (myTurn !== turn.current) return false;
      setProblem(messageOf(error));
      setScreen((shown) => (shown.name === 'opening' ? { name: 'list' } : shown));
      return false;
    }
  }, []);

  const openFile = useCallback(
    async (file: File): Promise<void> => {
      setScreen((shown) => (shown.name === 'list' ? { name: 'opening' } : shown));
      const isShown = await show(openZip(file, file.name));
      if (isShown && location.hash !== FILE_HASH) history.pushState(null, '', FILE_HASH);
    },
    [show],
  );

  // With a failed report's id left in the address, a second click on its card would do nothing.
  useEffect(() => {
    if (screen.name === 'list' && location.hash) history.replaceState(null, '', location.pathname);
  }, [screen]);

  useEffect(() => {
    const followHash = (): void => {
      const reportId = location.hash === FILE_HASH ? '' : location.hash.slice(1);
      turn.current++;
      setScreen({ name: reportId ? 'opening' : 'list' });
      if (reportId) void show(openStored(reportId));
    };
    followHash();
    addEventListener('hashchange', followHash);
    return () => removeEventListener('hashchange', followHash);
  }, [show]);

  return (
    <>
      {screen.name === 'list' && <ReportList onFile={openFile} onProblem={setProblem} />}
      {screen.name === 'report' && <OpenedReport key={screen.opened} opened={screen.opened} />}
      {screen.name === 'opening' && (
        <p class="opening muted" role="status">
          {t('reportsOpening')}
        </p>
      )}
      {problem && (
        <div class="problem" role="alert">
          <p>{problem}</p>
          <IconButton
            icon="close"
            label={t('reportsDismiss')}
            onClick={() => setProblem(undefined)}
          />
        </div>
      )}
      <DropZone onFile={openFile} onRefuse={setProblem} />
    </>
  );
}

document.title = `${t('reportsTitle')} · Afterimage`;
render(<App />, document.body);
