import * as fc from 'fast-check';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { Lifecycle } from '../../scripts/host/lifecycle.ts';
import { Supervisor } from '../../scripts/host/supervisor.ts';

const IDLE_MS = 60_000;
const STEP_MS = 100;
const nothing = () => {};
const pause = (ms = STEP_MS) => new Promise((resolve) => setTimeout(resolve, ms));

/** A host whose browsers only take time and keep a log. Steps named in `failing` throw. */
function setUp(overrides = {}) {
  const world = { log: [], events: [], bursts: [], failing: new Set(), unsaved: 0, archives: 0 };
  async function perform(step, note = step) {
    await pause();
    if (world.failing.has(step)) throw new Error(`${step} broke`);
    world.log.push(note);
  }
  async function launch(mode) {
    if (world.bursts.some((burst) => burst.isRunning)) world.log.push('OVERLAP');
    await perform('launch', `launch ${mode}`);
    let desert = nothing;
    let url = 'about:blank';
    const burst = {
      mode,
      pid: world.bursts.length + 1,
      isRunning: true,
      hasPage: true,
      isCapturing: false,
      page: {
        url: () => url,
        goto(next) {
          url = next;
          return perform('goto', `goto ${url}`);
        },
      },
      deserted: new Promise((resolve) => (desert = resolve)),
      isConnected: () => burst.isRunning,
      isUsable: () => burst.isRunning && burst.hasPage,
      recorder: {
        isRunning: async () => burst.isCapturing,
        async *recover() {
          for (; world.unsaved > 0; world.unsaved--) yield `recovered-${++world.archives}.zip`;
        },
        async start() {
          await perform('record');
          burst.isCapturing = true;
          world.unsaved++;
        },
        save: () => perform('save').then(() => `saved-${++world.archives}.zip`),
        async discard() {
          world.unsaved = 0;
        },
      },
      close: () => perform('close').then(burst.kill),
      kill() {
        burst.isRunning = false;
        desert();
      },
      closeWindow() {
        burst.hasPage = false;
        desert();
      },
    };
    world.bursts.push(burst);
    return burst;
  }
  const options = {
    idleMs: IDLE_MS,
    headless: true,
    record: true,
    saveOnClose: true,
    ...overrides,
  };
  const supervisor = new Supervisor(options, { launch, emit: (event) => world.events.push(event) });
  const host = new Lifecycle(options, supervisor, () => world.log.push('release'));
  return Object.assign(world, { host });
}

/** Lets the clock run for far less than the idle time, and gives the call's outcome. */
async function settle(call) {
  call.catch(() => {});
  await vi.advanceTimersByTimeAsync(30 * STEP_MS);
  return call;
}
const failures = (events) => events.filter(({ type }) => type === 'failed').map(({ step }) => step);

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

describe('a burst', () => {
  test('serves overlapping calls in order from one headless browser', async () => {
    const { host, log } = setUp();
    const slow = host.run(() => pause(500).then(() => log.push('first')));
    await settle(Promise.all([slow, host.run(() => log.push('second')), host.save()]));
    expect(log).toEqual(['launch headless', 'record', 'first', 'second', 'save']);
  });

  test('saves and then closes once the last call has been over for the idle time', async () => {
    const { host, log } = setUp();
    void host.run(() => pause(2 * IDLE_MS));
    await vi.advanceTimersByTimeAsync(3 * IDLE_MS);
    expect(log).toEqual(['launch headless', 'record']);
    await vi.advanceTimersByTimeAsync(10 * STEP_MS);
    expect(log.slice(2)).toEqual(['save', 'close']);
    expect(await settle(host.close())).toBe('saved-1.zip');
  });

  test('that arrives during a teardown waits for it', async () => {
    const { host, log } = setUp();
    void host.run(nothing);
    await vi.advanceTimersByTimeAsync(IDLE_MS + 3.5 * STEP_MS);
    expect(log.at(-1)).toBe('save');
    await settle(host.run(nothing));
    expect(log.slice(2)).toEqual(['save', 'close', 'launch headless', 'record']);
  });

  test.each([
    [{ record: false }, ['launch headless', 'close']],
    [{ saveOnClose: false }, ['launch headless', 'record', 'close']],
  ])('with %o still closes when idle, and leaves no archive', async (options, steps) => {
    const world = setUp(options);
    void world.host.run(nothing);
    await vi.advanceTimersByTimeAsync(2 * IDLE_MS);
    expect(world).toMatchObject({ log: steps, archives: 0, unsaved: 0 });
  });

  test('whose recording cannot start reports it, does its work and closes', async () => {
    const { host, log, events, failing } = setUp();
    failing.add('record');
    expect(await settle(host.run(() => 'done'))).toBe('done');
    await expect(settle(host.save())).rejects.toThrow('not recorded');
    await settle(host.close());
    expect(failures(events)).toEqual(['record']);
    expect(log).toEqual(['launch headless', 'close', 'release']);
  });

  test('whose save fails reports it, closes, and recovers the footage', async () => {
    const { host, log, events, failing } = setUp();
    failing.add('save');
    void host.run(nothing);
    expect(await settle(host.close())).toBe('recovered-1.zip');
    expect(failures(events)).toEqual(['save']);
    expect(log.slice(2)).toEqual(['close', 'launch headless', 'close', 'release']);
  });

  test('whose recorder died records again for the next call', async () => {
    const { host, log, events, bursts } = setUp();
    await settle(host.run(nothing));
    bursts[0].isCapturing = false;
    await settle(host.run(nothing));
    expect(log).toEqual(['launch headless', 'record', 'record']);
    expect(events).toContainEqual({ type: 'recovered', archivePath: 'recovered-1.zip' });
  });

  test('that is lost with its footage says so', async () => {
    const world = setUp();
    await settle(world.host.run(nothing));
    world.unsaved = 0;
    world.bursts[0].kill();
    expect(await settle(world.host.close())).toBeUndefined();
    expect(failures(world.events)).toEqual(['recover']);
  });

  test('that cannot launch fails that call only', async () => {
    const { host, failing } = setUp();
    failing.add('launch');
    await expect(settle(host.run(nothing))).rejects.toThrow('launch broke');
    failing.clear();
    expect(await settle(host.run(() => 'done'))).toBe('done');
  });
});

describe('a run', () => {
  test('that throws gives the same error, with its archive', async () => {
    const error = new Error('no such button');
    await expect(settle(setUp().host.run(() => Promise.reject(error)))).rejects.toBe(error);
    expect(error).toMatchObject({ message: 'no such button', archivePath: 'saved-1.zip' });
  });

  test.each(['text', undefined, Object.freeze(new Error())])('may throw %s', async (thrown) => {
    await expect(settle(setUp().host.run(() => Promise.reject(thrown)))).rejects.toBe(thrown);
  });

  test('whose browser dies gets the recovered archive', async () => {
    const { host, bursts } = setUp();
    const dying = host.run(() => {
      bursts[0].kill();
      throw new Error('Target closed');
    });
    await expect(settle(dying)).rejects.toMatchObject({ archivePath: 'recovered-1.zip' });
  });

  test('can be saved from within, and from outside while it hangs', async () => {
    const { host } = setUp();
    expect(await settle(host.run(() => host.save()))).toBe('saved-1.zip');
    await settle(Promise.race([host.run(() => new Promise(nothing)), pause()]));
    expect(await settle(host.save())).toBe('saved-2.zip');
  });

  test.each(['run', 'takeOver', 'close'])('refuses a %s that would deadlock', async (name) => {
    const { host } = setUp();
    await expect(settle(host.run(() => host[name]()))).rejects.toThrow('within run()');
  });

  test('is refused after close, which may be repeated', async () => {
    const { host, log } = setUp();
    await settle(Promise.all([host.close(), host.close()]));
    await expect(host.run(nothing)).rejects.toThrow('after close()');
    expect(log).toEqual(['release']);
  });
});

describe('a takeover', () => {
  test('reopens the same page headed, stays headed for runs, and never idles', async () => {
    const { host, log } = setUp();
    void host.run((page) => page.goto('https://shop.test/cart'));
    await settle(Promise.all([host.takeOver(), host.run(nothing)]));
    await vi.advanceTimersByTimeAsync(10 * IDLE_MS);
    expect(log.slice(3)).toEqual([
      'save',
      'close',
      'launch headed',
      'record',
      'goto https://shop.test/cart',
    ]);
  });

  test.each([
    ['handing back', ({ host }) => host.handBack()],
    ['closing the window', ({ bursts }) => bursts[0].closeWindow()],
  ])('ends by %s, and the next burst is headless', async (_, end) => {
    const world = setUp();
    const { ended } = await settle(world.host.takeOver());
    end(world);
    await settle(ended);
    await settle(world.host.run(nothing));
    expect(world.log.slice(2)).toEqual(['save', 'close', 'launch headless', 'record']);
  });

  test('stays open where its page does not load', async () => {
    const { host, events, failing, bursts } = setUp();
    failing.add('goto');
    await settle(host.takeOver('https://down.test/'));
    expect(failures(events)).toEqual(['navigate']);
    expect(bursts[0].isRunning).toBe(true);
  });
});

test('whatever the calls, deaths and timing, browsers never overlap and no footage is left', async () => {
  const actions = {
    run: ({ host }) => host.run(() => pause()),
    fail: ({ host }) => host.run(() => Promise.reject(new Error('failed'))),
    save: ({ host }) => host.save(),
    takeOver: ({ host }) => host.takeOver(),
    handBack: ({ host }) => host.handBack(),
    recover: ({ host }) => host.recover(),
    kill: async ({ bursts }) => bursts.at(-1)?.kill(),
    closeWindow: async ({ bursts }) => bursts.at(-1)?.closeWindow(),
  };
  const move = fc.tuple(fc.constantFrom(...Object.keys(actions)), fc.nat(8 * STEP_MS));
  const property = fc.property(fc.array(move, { maxLength: 12 }), async (moves) => {
    const world = setUp({ idleMs: 2 * STEP_MS });
    const calls = [];
    for (const [name, waitMs] of moves) {
      calls.push(actions[name](world).catch(nothing));
      await vi.advanceTimersByTimeAsync(waitMs);
    }
    calls.push(world.host.close());
    await vi.runAllTimersAsync();
    await Promise.all(calls);
    expect(world.log).not.toContain('OVERLAP');
    expect(world.log.at(-1)).toBe('release');
    expect(world.bursts.filter((burst) => burst.isRunning)).toEqual([]);
    expect(world.unsaved).toBe(0);
  });
  await fc.assert(property, { seed: 6, numRuns: 300 });
});
