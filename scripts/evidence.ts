import { appendFileSync, copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { release } from 'node:os';
import { basename, join, resolve } from 'node:path';
import type { Browser } from 'puppeteer-core';
import { commandLineOf } from './host/processes.ts';

/** A folder under `evidence/` that shows what one run did. Writes are synchronous, to outlast a crash. */
export class Evidence {
  readonly dir: string;

  constructor(runName: string) {
    this.dir = resolve('evidence', `${runName}_${new Date().toISOString().replace(/[:.]/g, '-')}`);
    mkdirSync(this.dir, { recursive: true });
  }

  log(event: string, details: object = {}): void {
    const line = JSON.stringify({ time: new Date().toISOString(), event, ...details });
    appendFileSync(join(this.dir, 'events.jsonl'), `${line}\n`);
  }

  write(name: string, value: unknown): void {
    writeFileSync(join(this.dir, name), JSON.stringify(value, null, 2));
  }

  keep(path: string): void {
    copyFileSync(path, join(this.dir, basename(path)));
  }

  /** Logs the versions, and the flags of the main process as the system sees them. */
  async describeBrowser(browser: Browser): Promise<void> {
    const pid = browser.process()?.pid;
    this.log('browser', {
      pid,
      flags: pid && commandLineOf(pid),
      versions: {
        browser: await browser.version(),
        node: process.version,
        os: `${process.platform} ${release()}`,
      },
    });
  }
}
