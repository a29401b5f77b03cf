import { beforeEach, expect, test, vi } from 'vitest';
import { batchesByKind, Writer } from '../../extension/background/history/writer.ts';
import { appendHistory } from '../../persistence/ring/history.ts';

vi.mock('../../persistence/ring/history.ts', () => ({
  appendHistory: vi.fn(),
  trimHistory: async () => [],
}));
vi.useFakeTimers();

const append = vi.mocked(appendHistory);
const written = () => append.mock.lastCall[1].map(({ kind, json }) => [kind, JSON.parse(json)]);

beforeEach(() => void append.mockReset());

test('a request that ends before the next write is written once, as it ended', async () => {
  const writer = new Writer('r');
  const record = { timeMs: 1 };
  writer.add('requests', record);
  writer.add('failedRequests', Object.assign(record, { status: 500 }));
  expect(await writer.flush()).toBe(true);
  expect(written()).toEqual([['failedRequests', [{ timeMs: 1, status: 500 }]]]);
});

test('a failed write refuses what came during it too, and the loss is noted', async () => {
  const writer = new Writer('r');
  let later = Promise.resolve(true);
  append.mockImplementationOnce(async () => {
    later = writer.deliver(batchesByKind([{ kind: 'console', item: { timeMs: 2 } }]));
    throw new Error('The disk is full.');
  });
  writer.add('requests', { timeMs: 1 });
  const first = writer.deliver(batchesByKind([{ kind: 'console', item: { timeMs: 1 } }]));

  expect([await writer.flush(), await first, await later]).toEqual([false, false, false]);
  await writer.flush();
  expect(written()).toMatchObject([['notes', [{ key: 'storageFailed' }]]]);
});

test('only so much waits for the disk, and a failed request still finds room', async () => {
  const writer = new Writer('r');
  for (let index = 0; index < 50_000; index++) writer.add('requests', { timeMs: index });
  writer.add('failedRequests', { timeMs: 1 });
  await writer.flush();
  expect(written().map(([kind, items]) => [kind, items.length])).toEqual([
    ['requests', 2000],
    ['notes', 1],
    ['failedRequests', 1],
  ]);

  const huge = { kind: 'replay', endMs: 0, json: 'x'.repeat(25e6) };
  void writer.deliver([huge]);
  expect(await writer.deliver([huge])).toBe(false);
});
