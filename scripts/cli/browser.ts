import { createBrowserHost, type HostEvent } from '../host/index.ts';
import { isStateDir } from '../host/state-dir.ts';
import { urlOf } from './address.ts';
import { note, print } from './terminal.ts';

const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'];

function report(event: HostEvent): void {
  if ('archivePath' in event) print(event.archivePath);
  if (event.type === 'recording') {
    note('Recording. Ctrl+Shift+Y saves. Closing the window, or Ctrl+C here, saves and ends.');
  }
  if (event.type === 'failed') {
    note(`afterimage: could not ${event.step}: ${event.error.message}`);
    if (event.step === 'record' || event.step === 'recover') process.exitCode = 1;
  }
}

export async function open(
  address: string | undefined,
  stateDir: string,
  reportsDir: string,
): Promise<void> {
  const url = address === undefined ? undefined : urlOf(address);
  const host = await createBrowserHost({ stateDir, reportsDir, onEvent: report });
  // Once only: a second Ctrl+C ends the process at once, and `recover` finds the footage.
  const stopped = new Promise((resolve) => {
    for (const signal of STOP_SIGNALS) process.once(signal, resolve);
  });
  try {
    const { ended } = await host.takeOver(url);
    await Promise.race([ended, stopped]);
  } finally {
    await host.close();
  }
}

export async function recover(stateDir: string, reportsDir: string): Promise<void> {
  if (!isStateDir(stateDir)) throw new Error(`${stateDir} is not the stateDir of a host.`);
  const host = await createBrowserHost({ stateDir, reportsDir, onEvent: report });
  try {
    if ((await host.recover()).length === 0) note('There is nothing to recover.');
  } finally {
    await host.close();
  }
}
