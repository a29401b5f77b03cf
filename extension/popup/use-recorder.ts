import { useLayoutEffect, useState } from 'preact/hooks';
import { messageOf } from '../../persistence/errors.ts';
import { ask, type Request, type Saved, type Status } from '../protocol.ts';
import { readStatus } from '../status.ts';

const POLL_MS = 1000;

export type Outcome = { kind: 'saved'; saved: Saved } | { kind: 'error'; message: string };

export interface Recorder {
  status?: Status;
  /** The request that is being answered. */
  pending?: Request['type'];
  outcome?: Outcome;
  send(request: Request): void;
}

export function useRecorder(): Recorder {
  const [status, setStatus] = useState<Status>();
  const [pending, setPending] = useState<Request['type']>();
  const [outcome, setOutcome] = useState<Outcome>();

  const fail = (error: unknown): void => setOutcome({ kind: 'error', message: messageOf(error) });
  const refresh = (): Promise<void> => ask({ type: 'GET_STATUS' }).then(setStatus, fail);

  // A plain effect would wait for the first paint before it asked.
  useLayoutEffect(() => {
    // A sleeping worker takes longer to start than the popup, so storage gives the first picture.
    readStatus().then((stored) => {
      if (stored.state !== 'interrupted') setStatus((told) => told ?? stored);
    }, console.warn);
    void refresh();
    const timer = setInterval(refresh, POLL_MS);
    return () => clearInterval(timer);
  }, []);

  async function send(request: Request): Promise<void> {
    if (request.type === pending) return;
    setPending(request.type);
    setOutcome(undefined);
    try {
      const result = await ask(request);
      if ('filename' in result) setOutcome({ kind: 'saved', saved: result });
    } catch (error) {
      fail(error);
    }
    await refresh();
    setPending(undefined);
  }

  // A download that failed after it was requested shows as a waiting report instead.
  const hasFailed =
    outcome?.kind === 'saved' &&
    status?.waitingReports.some(({ id }) => id === outcome.saved.reportId);
  return { status, pending, outcome: hasFailed ? undefined : outcome, send };
}
