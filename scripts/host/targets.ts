import type { Target } from 'puppeteer-core';

/** Puppeteer lists each page twice at one URL: as itself, and as a tab, which runs no script. */
export const isContent = (target: Target): boolean => target.type() !== 'tab';
