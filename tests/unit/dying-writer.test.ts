import * as fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import { appendSlice, sealSegment } from '../../persistence/ring/footage.ts';
import { pinReport, recoverRecording } from '../../persistence/ring/pin.ts';
import { listReports, readReport, storeArchive } from '../../persistence/ring/reports.ts';
import { aRecording, contentsOf, emptyDatabase, footageOf } from '../support/ring.ts';

/**
 * Runs the writer's operations against a model, killing it before any one of its database requests.
 * An operation that was killed must leave no trace, and all that came before must stand.
 */

const REQUESTS = ['put', 'delete', 'clear', 'get', 'getKey', 'getAll', 'getAllKeys'];
const SLICE_MS = 2500;

/** Says whether the writer lived to the end of `operation`. A death rolls back the open transaction. */
async function survives(requestsToLive, operation) {
  let left = requestsToLive;
  for (const name of REQUESTS) {
    const request = IDBObjectStore.prototype[name];
    vi.spyOn(IDBObjectStore.prototype, name).mockImplementation(function (...args) {
      if (left-- <= 0) return Promise.reject(new Error('The writer is dead.'));
      return request.apply(this, args);
    });
  }
  const [outcome] = await Promise.allSettled([operation()]);
  vi.restoreAllMocks();
  expect(outcome.status).toBe(left < 0 ? 'rejected' : 'fulfilled');
  return left >= 0;
}

afterEach(() => vi.restoreAllMocks());

const textOf = ({ segmentNumber, slices }) => [segmentNumber, slices.join('')];

/** Each gives the real operation and its effect on the model, or nothing where it does not apply. */
const OPERATIONS = {
  slice(model) {
    const { recording, nowMs, nextNumber } = model;
    const open = model.open ?? { segmentNumber: nextNumber, startMs: nowMs, slices: [] };
    const text = `[${recording.id} at ${nowMs}]`;
    const slice = {
      ...open,
      endMs: nowMs + SLICE_MS,
      sliceNumber: open.slices.length,
      blob: new Blob([text]),
    };
    return [
      () => appendSlice(recording, slice),
      () => {
        if (!model.open) model.ring.push(open);
        open.slices.push(text);
        Object.assign(model, { open, nowMs: slice.endMs, nextNumber: open.segmentNumber + 1 });
      },
    ];
  },
  seal(model) {
    const { recording, open, nowMs } = model;
    if (!open) return undefined;
    return [
      () => sealSegment(recording, { ...open, endMs: nowMs, blob: new Blob(open.slices) }),
      () => {
        while (nowMs - model.ring[1]?.startMs >= recording.windowMs) model.ring.shift();
        model.open = undefined;
      },
    ];
  },
  save(model) {
    if (model.ring.length === 0) return undefined;
    return [
      () => pinReport({ savedAtMs: model.reports.length, warnings: [] }),
      () => model.reports.push(model.ring.map(textOf)),
    ];
  },
  recover(model) {
    if (model.ring.length === 0) return undefined;
    return [
      () => recoverRecording('extension-ended', model.reports.length),
      () => {
        model.reports.push(model.ring.map(textOf));
        const recording = aRecording(`${model.recording.id}+`, model.recording.windowMs);
        Object.assign(model, { recording, ring: [], open: undefined, nextNumber: 0 });
      },
    ];
  },
  async build(model) {
    const [newest] = await listReports();
    if (!newest) return undefined;
    return [
      () => storeArchive(newest.id, { zip: new Blob(['zip']) }, 0),
      () => model.reports.splice(-1, 1, 'zip'),
    ];
  },
};

async function storedReports() {
  const contents = [];
  for (const { id } of (await listReports()).reverse()) {
    const { source, archive } = await readReport(id);
    expect([source, archive].filter(Boolean)).toHaveLength(1);
    contents.push(await (archive?.zip.text() ?? contentsOf(source.segments)));
  }
  return contents;
}

test('a writer that dies between any two requests loses only the operation that it was in', async () => {
  const step = fc.record({
    name: fc.constantFrom(
      'slice',
      'slice',
      'slice',
      'slice',
      'seal',
      'seal',
      'save',
      'build',
      'recover',
    ),
    requestsToLive: fc.oneof({ arbitrary: fc.constant(1000), weight: 2 }, fc.nat(14)),
  });
  const killed = new Set();
  const property = fc.property(fc.array(step, { minLength: 15, maxLength: 50 }), async (steps) => {
    await emptyDatabase();
    const model = {
      recording: aRecording('r', 10_000),
      nowMs: 0,
      nextNumber: 0,
      ring: [],
      reports: [],
    };
    for (const { name, requestsToLive } of steps) {
      const [operation, effect] = (await OPERATIONS[name](model)) ?? [];
      if (!operation) continue;
      if (await survives(requestsToLive, operation)) effect();
      else {
        killed.add(name);
        // Its successor begins a segment of its own, and leaves the open one as slices.
        model.open = undefined;
      }
      expect(await contentsOf(await footageOf(model.recording.id))).toEqual(model.ring.map(textOf));
      expect(await storedReports()).toEqual(model.reports);
    }
  });
  await fc.assert(property, { seed: 3, numRuns: 100 });
  expect([...killed].sort()).toEqual(Object.keys(OPERATIONS).sort());
});
