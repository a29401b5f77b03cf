import { messageOf } from '../../persistence/errors.ts';
import type { Evidence } from '../evidence.ts';
import { probe } from '../rig/ffmpeg.ts';
import type { Rig } from '../rig/rig.ts';
import type { Trial } from './plan.ts';
import { type Outcome, runTrial } from './trial.ts';

const MAX_LOSS_MS = { moving: 500, still: 1500 };
const MAX_RESUMPTION_MS = 1000;

export interface Result extends Partial<Pick<Outcome, 'state' | 'lostMs' | 'resumedAfterMs'>> {
  trial: Trial;
  breach?: string;
}

function findBreach(
  { deaths, scene }: Trial,
  { lostMs, resumedAfterMs = 0 }: Outcome,
): string | undefined {
  const allowedMs = deaths.every((death) => death === 'worker') ? 0 : MAX_LOSS_MS[scene];
  if (lostMs > allowedMs) return `Lost ${lostMs} ms, and ${allowedMs} ms are allowed.`;
  if (resumedAfterMs >= MAX_RESUMPTION_MS) return `Resumed after ${resumedAfterMs} ms.`;
  return undefined;
}

export async function attempt(
  rig: Rig,
  trial: Trial,
  number: number,
  evidence: Evidence,
): Promise<Result> {
  let result: Result;
  try {
    const { archive, ...measures } = await runTrial(rig, trial);
    evidence.write(`ffprobe-${number}.json`, await probe(archive.videoPath));
    result = { trial, ...measures, breach: findBreach(trial, { archive, ...measures }) };
  } catch (error) {
    result = { trial, breach: messageOf(error) };
  }
  evidence.log('trial', { number, ...result });
  if (result.breach) for (const zip of await rig.zips()) evidence.keep(zip);
  return result;
}

const worst = (values: (number | undefined)[]): number | '-' => {
  const measured = values.filter((value) => value !== undefined);
  return measured.length > 0 ? Math.max(...measured) : '-';
};

/** A row a death, with every pair in one more. */
export function tabulate(results: Result[]): Record<string, object> {
  const nameOf = ({ trial: { deaths } }: Result): string =>
    deaths.length > 1 ? 'two at once' : deaths.join();
  const rows = [...new Set(results.map(nameOf))].sort().map((name) => {
    const group = results.filter((result) => nameOf(result) === name);
    const lossOn = (scene: Trial['scene']): number | '-' =>
      worst(group.filter(({ trial }) => trial.scene === scene).map(({ lostMs }) => lostMs));
    const row = {
      trials: group.length,
      'worst loss, moving (ms)': lossOn('moving'),
      'worst loss, still (ms)': lossOn('still'),
      'slowest resumption (ms)': worst(group.map(({ resumedAfterMs }) => resumedAfterMs)),
      breaches: group.filter(({ breach }) => breach).length,
    };
    return [name, row];
  });
  return Object.fromEntries(rows);
}
