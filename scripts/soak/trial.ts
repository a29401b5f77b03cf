import { rm } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Status } from '../../extension/protocol.ts';
import { SEGMENT_MS } from '../../persistence/ring/schema.ts';
import { waitFor } from '../host/wait.ts';
import { type Judged, judge, longestStep } from '../rig/archive.ts';
import { type Aimed, DEATHS, type Death } from '../rig/deaths.ts';
import type { Rig } from '../rig/rig.ts';
import { storedFootageKeys, storedReports } from '../rig/stored.ts';
import type { Trial } from './plan.ts';

/** From a segment's start to the transaction that seals it. */
const SEAL_AT_MS = SEGMENT_MS + 10;
const WINDOW_MS = 30_000;
/** A message that the worker has not heard yet is no save, and its sender gets an error. */
const SAVE_HEARD_MS = 40;
const SAVE_LENGTH_MS = 300;
const STILL_CHANGE_EVERY_MS = 1700;
/** The longest step between frames that is still no loss. */
const SEAM_MS = 250;

/** The states in which each death may leave the recording. */
const AFTERMATH: Record<Death, Status['state'][]> = {
  worker: ['recording'],
  offscreen: ['recording'],
  'offscreen-ungranted': ['interrupted'],
  process: ['interrupted'],
  reload: ['interrupted'],
  update: ['interrupted'],
  browser: ['interrupted'],
  'tab-crash': ['recording', 'interrupted'],
  'tab-close': ['stopped'],
};

export interface Outcome {
  state: Status['state'];
  archive: Judged;
  /** How long before the death the oldest change that is missing from the video was painted. */
  lostMs: number;
  /** From the death to the first frame after it, where capture resumed by itself. */
  resumedAfterMs?: number;
}

const paint = (rig: Rig): Promise<number> => rig.page.evaluate('paintClock()') as Promise<number>;

async function waitForMoment(rig: Rig, { moment, timing, scene }: Trial): Promise<number[]> {
  if (moment === 'mid-trim') await sleep(3 * SEAL_AT_MS);
  const [, , segmentStartMs = 0] = (await storedFootageKeys(rig, 'slices')).at(-1) ?? [];
  const isAtSeal = moment === 'mid-seal' || moment === 'mid-trim';
  const untilMs = isAtSeal
    ? segmentStartMs + SEAL_AT_MS + (timing - 0.5) * 60
    : Date.now() + timing * 2500;

  const changesMs: number[] = [];
  while (Date.now() < untilMs) {
    if (scene === 'still') changesMs.push(await paint(rig));
    await sleep(Math.min(STILL_CHANGE_EVERY_MS, Math.max(0, untilMs - Date.now())));
  }
  if (moment === 'mid-save') {
    // Its answer may die with the worker.
    rig.client.send({ type: 'SAVE_ARCHIVE' }).catch(() => undefined);
    await sleep(SAVE_HEARD_MS + timing * SAVE_LENGTH_MS);
  }
  return changesMs;
}

/** Throws unless the save that a death cut into gave one whole zip, or a report that still can. */
async function checkBrokenSave(rig: Rig, state: Status['state']): Promise<void> {
  const saves = await waitFor('the download to end', async () => {
    await rig.status();
    const reports = (await storedReports(rig)).filter(({ reason }) => reason === 'saved');
    return reports.every(({ delivery }) => delivery.state !== 'downloading') && reports;
  });
  const zips = await rig.zips();
  if (zips.length > 1 || saves.length > 1) throw new Error(`One save gave ${zips.length} zips.`);
  const [report] = saves;
  // Where the whole extension died before the pin, the recovered report has the footage.
  if (!report && state !== 'interrupted') throw new Error('The save left no report.');
  if (report && zips.length === 0) {
    if (report.delivery.state !== 'waiting')
      throw new Error('A report is neither on disk nor waiting.');
    await rig.client.downloaded(
      (await rig.client.ask({ type: 'DOWNLOAD_REPORT', reportId: report.id })).filename,
    );
  }
  for (const zip of await rig.zips()) {
    const { complaints } = await judge(zip);
    if (complaints) throw new Error(`The broken save does not decode: ${complaints}`);
  }
}

async function clearAway(rig: Rig): Promise<void> {
  await rig.client.ask({ type: 'STOP_RECORDING' });
  const reportIds = (await storedReports(rig)).map(({ id }) => id);
  await rig.client.ask({ type: 'DELETE_REPORTS', reportIds });
  await rig.client.evaluate(() => chrome.downloads.erase({}));
  for (const zip of await rig.zips()) await rm(zip);
}

/** What each frame from before the death shows. After a respawn the page shows lost changes again. */
function paintedBefore({ frames, meta }: Judged, diedAtMs: number): number[] {
  const [gap] = meta.video?.gaps ?? [];
  const gapEndMs = gap ? gap.startMs + gap.durationMs : 0;
  const isOfDeath = Date.parse(meta.video?.startedAt ?? '') + gapEndMs > diedAtMs;
  return frames
    .filter(({ videoMs }) => !isOfDeath || videoMs < gapEndMs)
    .flatMap(({ paintedMs }) => paintedMs ?? []);
}

function measureLoss(
  { scene, deaths }: Trial,
  archive: Judged,
  changesMs: number[],
  diedAtMs: number,
): number {
  const shownMs = paintedBefore(archive, diedAtMs);
  if (scene === 'still') {
    const missingMs = changesMs.find((changeMs) => !shownMs.includes(changeMs));
    return missingMs === undefined ? 0 : diedAtMs - missingMs;
  }
  const nextMs =
    archive.paintedMs.find((paintedMs) => paintedMs > diedAtMs) ?? Number.POSITIVE_INFINITY;
  const lastMs = shownMs.findLast((paintedMs) => paintedMs <= diedAtMs) ?? 0;
  if (deaths.some((death) => death !== 'worker')) return diedAtMs - lastMs;
  const stepMs = Math.max(
    nextMs - lastMs,
    longestStep(shownMs.filter((paintedMs) => paintedMs >= lastMs)),
  );
  return stepMs > SEAM_MS ? stepMs : 0;
}

/** Throws unless the video reaches back, unbroken, to the recording's start or the window's. */
function checkEarlierFootage(
  { meta: { video } }: Judged,
  recordingSinceMs: number,
  diedAtMs: number,
): void {
  const startedAtMs = Date.parse(video?.startedAt ?? '');
  if (!video || (startedAtMs > recordingSinceMs && video.durationMs < WINDOW_MS)) {
    throw new Error('The start of the footage is missing.');
  }
  const hole = video.gaps.find(
    ({ startMs, durationMs }) => startedAtMs + startMs + durationMs < diedAtMs,
  );
  if (hole) throw new Error(`${hole.durationMs} ms from before the death are missing.`);
}

function measureResumption({ meta }: Judged, diedAtMs: number): number | undefined {
  const gap = meta.video?.gaps[0];
  return gap && Date.parse(meta.video?.startedAt ?? '') + gap.startMs + gap.durationMs - diedAtMs;
}

/** Records, kills, saves and measures. Throws where an archive is lost or the state is wrong. */
export async function runTrial(rig: Rig, trial: Trial): Promise<Outcome> {
  const { deaths, scene, moment } = trial;
  const path = scene === 'still' ? '/clock?still' : '/clock';
  await clearAway(rig);
  await rig.record(path);
  const recordingSinceMs = Date.now() + SEAM_MS;
  if (deaths.includes('offscreen-ungranted')) await rig.page.goto(rig.site.otherUrl(path));
  await rig.waitForFootage(1);

  const blows: Aimed[] = [];
  for (const death of deaths) blows.push(await DEATHS[death](rig));
  const changesMs = await waitForMoment(rig, trial);
  // The worker's death costs no footage, so loss is counted from the first other death.
  let diedAtMs: number | undefined;
  for (const [index, blow] of blows.entries()) {
    if (deaths[index] !== 'worker') diedAtMs ??= Date.now();
    await blow.strike();
  }
  diedAtMs ??= Date.now();
  await blows.at(-1)?.revive?.();

  // Nothing is asked of the worker meanwhile: it has to notice by itself.
  await sleep(Math.max(0, diedAtMs + 1200 - Date.now()));
  const allowed = AFTERMATH[deaths.findLast((death) => death !== 'worker') ?? 'worker'];
  const { state } = await waitFor(`the state ${allowed.join(' or ')}`, async () => {
    const status = await rig.status();
    return allowed.includes(status.state) && status;
  });
  if (moment === 'mid-save') await checkBrokenSave(rig, state);

  const archive = await judge(await rig.client.save());
  if (archive.complaints) throw new Error(`The video does not decode: ${archive.complaints}`);
  checkEarlierFootage(archive, recordingSinceMs, diedAtMs);
  const mustResume = deaths.includes('offscreen') && allowed.join() === 'recording';
  const resumedAfterMs = mustResume ? measureResumption(archive, diedAtMs) : undefined;
  if (mustResume && resumedAfterMs === undefined) throw new Error('No gap is listed.');
  return {
    state,
    archive,
    lostMs: measureLoss(trial, archive, changesMs, diedAtMs),
    resumedAfterMs,
  };
}
