import { statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Evidence } from '../evidence.ts';
import { judge } from '../rig/archive.ts';
import { kill } from '../rig/deaths.ts';
import { probe } from '../rig/ffmpeg.ts';
import type { Rig } from '../rig/rig.ts';
import { folderMb, measureUsage, median } from '../rig/usage.ts';

/** The page falls silent for the last minutes, so that Chrome is free to evict the worker. */
export const IDLE_MINUTES = 5;
const SAMPLE_MS = 15_000;
/** History takes five minutes to fill, so flatness is judged on what comes after. */
const WARM_UP_MINUTES = 6;
const MAX_GROWTH_MB = { pssMb: 10, profileMb: 5 };
const MAX_RING_MB = 30;

/** Whether each claim held. One that was not checked has no answer. */
export type Claims = Record<string, boolean | undefined>;

interface Sample {
  minute: number;
  pssMb: number;
  profileMb: number;
  ringMb: number;
}

const CHATTER = `globalThis.chatter = setInterval(() => {
  console.log('tick', Date.now());
  fetch('/clock');
  document.querySelector('p').title = Date.now();
}, 500)`;

async function sampleWhileRecording(
  rig: Rig,
  minutes: number,
  evidence: Evidence,
): Promise<Sample[]> {
  const startMs = Date.now();
  const samples: Sample[] = [];
  await rig.page.evaluate(CHATTER);
  for (let minute = 0; minute < minutes;) {
    if (minute >= minutes - IDLE_MINUTES - SAMPLE_MS / 60_000)
      await rig.page.evaluate('clearInterval(chatter)');
    await sleep(SAMPLE_MS);
    minute = (Date.now() - startMs) / 60_000;
    const { pssMb, pssMbByProcess } = await measureUsage(rig.browser);
    const sample = {
      minute,
      pssMb,
      profileMb: folderMb(rig.profileDir),
      ringMb: folderMb(join(rig.profileDir, 'Default/IndexedDB')),
    };
    samples.push(sample);
    evidence.log('sample', { ...sample, pssMbByProcess });
    const sizes = `memory ${sample.pssMb.toFixed(0)} MB, database ${sample.ringMb.toFixed(1)} MB`;
    console.log(`  ${minute.toFixed(1)} of ${minutes} min: ${sizes}`);
  }
  return samples;
}

/** Compares the first third of the busy, warmed-up samples with the last. */
function checkFlatness(samples: Sample[], minutes: number): Claims {
  const steady = samples.filter(
    ({ minute }) => minute > WARM_UP_MINUTES && minute < minutes - IDLE_MINUTES,
  );
  const third = Math.floor(steady.length / 3);
  if (third < 4)
    return { 'memory and the profile are flat (needs --record-minutes 15)': undefined };
  const checks = (['pssMb', 'profileMb'] as const).map((name) => {
    const [earlyMb = 0, lateMb = 0] = [steady.slice(0, third), steady.slice(-third)].map((part) =>
      median(part.map((sample) => sample[name])),
    );
    const claim = `${name} is flat (${earlyMb.toFixed(1)} to ${lateMb.toFixed(1)})`;
    return [claim, lateMb - earlyMb < MAX_GROWTH_MB[name]];
  });
  return Object.fromEntries(checks);
}

/** Records for long, stops the worker and saves. */
export async function runLongStage(rig: Rig, minutes: number, evidence: Evidence): Promise<Claims> {
  await rig.record('/clock?busy');
  const samples = await sampleWhileRecording(rig, minutes, evidence);
  await kill(rig, 'worker');

  const askedAtMs = Date.now();
  const { filename } = await rig.client.ask({ type: 'SAVE_ARCHIVE' });
  const answerMs = Date.now() - askedAtMs;
  const zip = await rig.client.downloaded(filename);
  const { videoPath, paintedMs, complaints } = await judge(zip);
  evidence.write('ffprobe-long.json', await probe(videoPath));

  const { size } = statSync(videoPath);
  const [firstMs = 0, lastMs = 0] = [paintedMs[0], paintedMs.at(-1)];
  const ringMb = Math.max(...samples.map((sample) => sample.ringMb));
  const claims = {
    [`the save is answered within 15 s (${answerMs} ms)`]: answerMs < 15_000,
    [`the video is over 100 KB (${Math.round(size / 1000)} KB)`]: size > 100_000,
    [`it holds the last 30 s (${firstMs - askedAtMs} to ${lastMs - askedAtMs} ms)`]:
      lastMs - firstMs > 29_750 && askedAtMs - lastMs < 250,
    'it decodes': complaints === '',
    [`the ring stays under ${MAX_RING_MB} MB (${ringMb.toFixed(1)} MB)`]: ringMb < MAX_RING_MB,
    ...checkFlatness(samples, minutes),
  };
  if (Object.values(claims).includes(false)) evidence.keep(zip);
  return claims;
}
