import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';

// Whole runs are too long for a test. A refusal shows that the program loads in Node.
test.each([
  ['bench', '--rounds', '0', 'takes a whole number from 1 up, not "0"'],
  ['bench', '--parts', 'Saving, sawing', 'not " sawing"'],
  ['soak', '--kills', 'many', 'takes a whole number from 0 up, not "many"'],
])('%s refuses %s %s, and says why', (tool, flag, value, reason) => {
  const { status, stderr } = spawnSync(process.execPath, [`scripts/${tool}/main.ts`, flag, value]);
  expect(stderr.toString()).toContain(reason);
  expect(status).toBe(2);
});
