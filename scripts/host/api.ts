import type { Page } from 'puppeteer-core';
import type { Settings } from '../../extension/settings.ts';

export type Mode = 'headless' | 'headed';

/** Why a burst ended. `lost`: its page or browser was closed from outside, or died. */
export type EndReason = 'idle' | 'close' | 'take-over' | 'hand-back' | 'lost' | 'recover';

export type SaveReason = EndReason | 'requested' | 'run-failed';

export type HostEventBody =
  /** A browser that a dead host had left on the profile was ended. */
  | { type: 'retired'; pid: number }
  | { type: 'launched'; mode: Mode; pid: number }
  /** Footage that an earlier browser never saved. */
  | { type: 'recovered'; archivePath: string }
  | { type: 'recording' }
  | { type: 'saved'; reason: SaveReason; archivePath: string }
  /** The host carries on. */
  | { type: 'failed'; step: 'record' | 'save' | 'recover' | 'navigate' | 'close'; error: Error }
  | { type: 'closed'; reason: EndReason; pid: number };

/** `time` is ISO 8601, like the times in an archive. */
export type HostEvent = HostEventBody & { time: string };

export interface HostOptions {
  /** Holds the browser's profile, with its cookies, readable by its owner alone. */
  stateDir: string;
  /** Where archives are written. */
  reportsDir: string;
  /** How long the browser stays open after a call. 60,000 by default. */
  idleMs?: number;
  /** True by default. */
  headless?: boolean;
  /** True by default. */
  record?: boolean;
  /** With `false`, a burst that ends in order leaves no archive. True by default. */
  saveOnClose?: boolean;
  /** Settings of the extension, which the profile then keeps. */
  settings?: Partial<Omit<Settings, 'idleMinutes'>>;
  /** By default `AFTERIMAGE_CHROMIUM`, or the Chromium on the `PATH`. */
  executablePath?: string;
  /** More flags for Chromium. */
  args?: string[];
  /** The X display of a headed browser, where it is not the environment's. */
  display?: string;
  /** Without a listener, `failed` events become process warnings. */
  onEvent?: (event: HostEvent) => void;
}

/** What `run` throws: the work's own error, with the path of the archive if one was saved. */
export type RunError = Error & { archivePath?: string };

export interface Takeover {
  page: Page;
  /** Resolves once the headed browser is gone and its recording is saved. */
  ended: Promise<void>;
}

export interface BrowserHost {
  /** Runs `work` after all earlier calls, in the open browser or else a new one. */
  run<Result>(work: (page: Page) => Result | Promise<Result>): Promise<Result>;
  /** Gives the path of a new archive. It does not wait for work that is already under way. */
  save(): Promise<string>;
  /** Opens `url`, or else the last page, in a headed browser that never closes for being idle. */
  takeOver(url?: string): Promise<Takeover>;
  /** Ends a takeover, if there is one. */
  handBack(): Promise<void>;
  /** Ends the burst, and gives the archives of whatever earlier browsers left unsaved. */
  recover(): Promise<string[]>;
  /** Saves, closes the browser and lets go of `stateDir`. Gives the last burst's archive. */
  close(): Promise<string | undefined>;
}
