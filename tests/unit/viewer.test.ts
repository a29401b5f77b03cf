import { execFileSync } from 'node:child_process';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { toCurl } from '../../extension/viewer/curl.ts';
import { highlights, indexAt, toRows } from '../../extension/viewer/rows.ts';
import { error, line, request, START_MS } from '../support/sample-report.ts';

const rowsOf = (events, requests = []) => toRows({ events, requests, replays: [] });

test('the playhead is on the last row that has happened', async () => {
  const times = fc.integer({ min: 0, max: 20 });
  const property = fc.property(fc.array(times), times, (offsets, now) => {
    const rows = rowsOf(offsets.map((ms) => line(ms, 'line')));
    expect(indexAt(rows, START_MS + now)).toBe(offsets.filter((ms) => ms <= now).length - 1);
  });
  await fc.assert(property, { seed: 1 });
});

test('repeated errors show once, and failing requests never hide an exception', () => {
  const beacons = [1, 2, 3, 4].map((n) => request(n, `https://ads.test/${n}`, { status: 404 }));
  const thrown = [-2, -1].map((ms) => error(ms, 'TypeError', { stack: 'at pay' }));
  const shown = highlights(rowsOf(thrown, beacons), 2);
  expect(shown.map(({ row, count }) => [row.text, count])).toEqual([
    ['TypeError', 2],
    ['GET https://ads.test/4', 1],
  ]);
});

test('CSP violations never hide a rejection, though only they have a stack', () => {
  const blocked = [1, 2, 3].map((n) => error(n, `Blocked ${n}`, { source: 'csp', stack: 'at ad' }));
  const rows = rowsOf([error(0, 'No stock', { source: 'rejection' }), ...blocked]);
  expect(highlights(rows, 1).map(({ row }) => row.text)).toEqual(['No stock']);
});

test('a shell hands recorded text to curl as it is, and acts on none of it', () => {
  const url = "https://shop.test/?q='; echo $(date) `date` \\";
  const headers = [
    { name: 'Accept', value: "it's\n\u001b[2J" },
    { name: '@notes.txt', value: '' },
    { name: 'Content-Length', value: '12' },
  ];
  const script = `curl() { printf '%s\\n' "$@"; }; ${toCurl({ method: 'PUT', url, headers })}`;
  expect(execFileSync('sh', ['-c', script], { encoding: 'utf8' }).split('\n')).toEqual([
    '--globoff',
    '--url',
    url,
    '-X',
    'PUT',
    '-H',
    "Accept: it's%0A%1B[2J",
    '',
  ]);
});
