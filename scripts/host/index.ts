import { mkdir } from 'node:fs/promises';
import { resolve } from 'node:path';
import type { BrowserHost, HostEvent, HostEventBody, HostOptions, Mode } from './api.ts';
import { type Burst, launchBurst } from './burst.ts';
import { Lifecycle } from './lifecycle.ts';
import { checkOptions } from './options.ts';
import { retireStaleBrowser } from './stale.ts';
import { claimStateDir } from './state-dir.ts';
import { Supervisor } from './supervisor.ts';

export type {
  BrowserHost,
  EndReason,
  HostEvent,
  HostOptions,
  Mode,
  RunError,
  SaveReason,
  Takeover,
} from './api.ts';

function warnOfFailure(event: HostEvent): void {
  if (event.type !== 'failed') return;
  process.emitWarning(`Afterimage could not ${event.step}: ${event.error.message}`);
}

/** Claims `stateDir`. No browser starts until the first call. */
export async function createBrowserHost(hostOptions: HostOptions): Promise<BrowserHost> {
  const options = checkOptions(hostOptions);
  // The working directory may change before the first launch.
  options.reportsDir = resolve(options.reportsDir);
  await mkdir(options.reportsDir, { recursive: true });
  const { profileDir, release } = claimStateDir(resolve(options.stateDir));

  function emit(body: HostEventBody): void {
    try {
      (options.onEvent ?? warnOfFailure)({ ...body, time: new Date().toISOString() });
    } catch (error) {
      // A listener's bug must not cost the recording, or leave a browser open.
      process.emitWarning(`Afterimage's onEvent listener threw: ${error}`);
    }
  }

  async function launch(mode: Mode): Promise<Burst> {
    const pid = await retireStaleBrowser(profileDir);
    if (pid) emit({ type: 'retired', pid });
    return launchBurst(mode, profileDir, options);
  }

  return new Lifecycle(options, new Supervisor(options, { launch, emit }), release);
}
