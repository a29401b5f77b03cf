import { readStoredArchive } from '../../persistence/ring/reports.ts';
import { isFromExtension, toAnswer } from '../protocol.ts';
import type { RecorderCommand, RecorderCommands } from '../recorder-protocol.ts';
import { announceChange } from './lifeline.ts';
import { currentCapture, getState, start } from './recorder.ts';
import { toPngUrl } from './screenshot.ts';

type Handlers = {
  [Name in keyof RecorderCommands]: (
    ...args: Parameters<RecorderCommands[Name]>
  ) => ReturnType<RecorderCommands[Name]> | Promise<ReturnType<RecorderCommands[Name]>>;
};

const SAVE_CHECK_MS = 2000;

/** The muxer and the zip writer stay out of memory until an archive is built here. */
const loadBuilder = (): Promise<typeof import('./archives.ts')> => import('./archives.ts');

const zipOf = async (reportId: string): Promise<Blob> =>
  (await readStoredArchive(reportId)) ?? (await loadBuilder()).archiveOfReport(reportId);

const handlers: Handlers = {
  start,
  getState,
  stop: () => currentCapture()?.end('stopped'),
  flush() {
    // Should the worker die in this save, something has to wake the next.
    setTimeout(announceChange, SAVE_CHECK_MS);
    return currentCapture()?.flush();
  },
  takeScreenshot: () => toPngUrl(currentCapture()?.currentFrame()),
  conceal: (sinceMs) => currentCapture()?.conceal(sinceMs),
  reveal: () => currentCapture()?.reveal(),
  async buildArchive(reportId) {
    await zipOf(reportId);
  },
  lendArchive: async (reportId) => URL.createObjectURL(await zipOf(reportId)),
  async lendRing(reason, request) {
    const { zip, report } = await (await loadBuilder()).archiveOfRing(reason, request);
    return { url: URL.createObjectURL(zip), report };
  },
  release: (url) => URL.revokeObjectURL(url),
};

chrome.runtime.onMessage.addListener((command: RecorderCommand | null, sender, respond) => {
  if (command?.to !== 'recorder' || !isFromExtension(sender)) return false;
  const run = async (): Promise<{ value: unknown }> => ({
    value: await Reflect.apply(handlers[command.name], undefined, command.args),
  });
  void toAnswer(run).then(respond);
  return true;
});
