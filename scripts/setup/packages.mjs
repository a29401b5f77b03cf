// Runs before anything is installed. Plain JavaScript, so that an old Node gets npm's clear refusal.
import { execSync } from 'node:child_process';
import { statSync } from 'node:fs';

const modifiedAtMs = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

if (modifiedAtMs('node_modules/.package-lock.json') < modifiedAtMs('package-lock.json')) {
  // To stderr, because the last line of stdout is the result of `npm start`.
  // The level is named, as `npm run --silent` would pass its own on and hide why an install fails.
  execSync('npm ci --include=dev --ignore-scripts --loglevel=error', { stdio: ['ignore', 2, 2] });
}
