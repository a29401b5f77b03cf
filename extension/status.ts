import { measureRing } from '../persistence/ring/footage.ts';
import { readRecording } from '../persistence/ring/recordings.ts';
import { listReports } from '../persistence/ring/reports.ts';
import type { Interruption, Recording } from '../persistence/ring/schema.ts';
import { type Live, readLive } from './live.ts';
import { loadSettings } from './load-settings.ts';
import type { Status } from './protocol.ts';
import { showsBlockedSite } from './tabs.ts';

function stateOf(
  live: Live | undefined,
  recording: Recording | undefined,
): Pick<Status, 'state' | 'interruption'> {
  const interrupted = (interruption: Interruption) =>
    ({ state: 'interrupted', interruption }) as const;
  if (live?.phase === 'recording') return { state: 'recording' };
  if (live?.phase === 'paused') return interrupted('user-away');
  if (!recording) return { state: 'idle' };
  // It has no ending only where there was no room to write one.
  if (!recording.ending) return interrupted('storage-failed');
  return recording.ending.kind === 'stopped'
    ? { state: 'stopped' }
    : interrupted(recording.ending.cause);
}

/** It needs no worker. Only the cause of an interruption may be wrong before a reconcile. */
export async function readStatus(): Promise<Status> {
  const [live, stored, reports, settings] = await Promise.all([
    readLive(),
    readRecording(),
    listReports(),
    loadSettings(),
  ]);
  const isLive = live !== undefined && live.phase !== 'starting';
  const recording = isLive && stored?.id !== live.recording.id ? live.recording : stored;
  const status: Status = {
    ...stateOf(live, recording),
    bufferedSeconds: 0,
    windowSeconds: isLive ? live.recording.windowMs / 1000 : settings.windowSeconds,
    isStarting: live?.phase === 'starting',
    waitingReports: reports.filter(({ delivery }) => delivery.state === 'waiting'),
  };
  if (!recording) return status;

  const { ending, source, page } = recording;
  const recovered = reports.find(
    ({ id }) => ending?.kind === 'interrupted' && id === ending.reportId,
  );
  const { footageMs, lastFrameAtMs } = recovered ?? (await measureRing(recording));
  const isConcealed = isLive && (await showsBlockedSite(live.tabId, settings.blockedSites));
  return {
    ...status,
    bufferedSeconds: Math.round(footageMs / 100) / 10,
    subject: {
      source,
      title: page.title,
      url: page.url,
      lastFrameAtMs,
      isConcealed,
      reportId: recovered?.id,
    },
  };
}
