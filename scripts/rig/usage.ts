import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Browser, Protocol } from 'puppeteer-core';

/** What a whole browser uses. Memory and disk writes come from `/proc`, so they need Linux. */

export async function listProcesses(browser: Browser): Promise<Protocol.SystemInfo.ProcessInfo[]> {
  const session = await browser.target().createCDPSession();
  const { processInfo } = await session.send('SystemInfo.getProcessInfo');
  await session.detach();
  return processInfo;
}

/** A process that has just exited counts for nothing. */
function readProcNumber(pid: number, file: string, field: string): number {
  try {
    const line = new RegExp(`^${field}:\\s*(\\d+)`, 'm').exec(
      readFileSync(`/proc/${pid}/${file}`, 'utf8'),
    );
    return Number(line?.[1] ?? 0);
  } catch {
    return 0;
  }
}

export const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return (
    ((sorted[Math.floor(middle)] ?? Number.NaN) + (sorted[Math.ceil(middle)] ?? Number.NaN)) / 2
  );
}

export interface Usage {
  cpuSeconds: number;
  pssMb: number;
  /** By each process's type and id, to tell which one grows. */
  pssMbByProcess: Record<string, number>;
  writtenMb: number;
  /** Written to files that were deleted before the system had put them on the disk. */
  cancelledMb: number;
}

export async function measureUsage(browser: Browser): Promise<Usage> {
  const processes = await listProcesses(browser);
  const total = (file: string, field: string): number =>
    sum(processes.map(({ id }) => readProcNumber(id, file, field)));
  const pssMbByProcess = Object.fromEntries(
    processes.map(({ type, id }) => [
      `${type} ${id}`,
      (readProcNumber(id, 'smaps_rollup', 'Pss') * 1024) / 1e6,
    ]),
  );
  return {
    cpuSeconds: sum(processes.map(({ cpuTime }) => cpuTime)),
    pssMb: sum(Object.values(pssMbByProcess)),
    pssMbByProcess,
    writtenMb: total('io', 'write_bytes') / 1e6,
    cancelledMb: total('io', 'cancelled_write_bytes') / 1e6,
  };
}

export function folderMb(dir: string): number {
  const sizes = readdirSync(dir, { recursive: true, encoding: 'utf8' }).map(
    (name) => statSync(join(dir, name), { throwIfNoEntry: false })?.size ?? 0,
  );
  return sum(sizes) / 1e6;
}
