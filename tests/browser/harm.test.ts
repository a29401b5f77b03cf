import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { NOTES } from '../../persistence/archive/notes.ts';
import { contextIdOf, kill } from '../../scripts/rig/deaths.ts';
import { Rig } from '../../scripts/rig/rig.ts';
import { html, playToEnd, saveHistory, storedText, waitUntilStored } from './support/history.ts';

/** `patched()` names what differs from how the page found it. */
const WATCHFUL = html(`<button>Go</button><iframe src="/blank"></iframe><script>
  const watched = () => ({
    log: console.log,
    attachShadow: Element.prototype.attachShadow,
    insertRule: CSSStyleSheet.prototype.insertRule,
    setProperty: CSSStyleDeclaration.prototype.setProperty,
    define: customElements.define,
    value: Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, 'value').set,
    fetch,
    open: XMLHttpRequest.prototype.open,
    globals: Object.keys(window).filter((name) => !/^(\\d|_)/.test(name)).join(),
  });
  function patched() {
    return Object.entries(watched()).filter(([name, now]) => now !== before[name]).map(([name]) => name);
  }
  const before = watched();
</script>`);

const TABLE = html(`<table></table><script>
  function fill(rows, label) {
    document.querySelector('table').innerHTML =
      Array.from({ length: rows }, (_, row) => '<tr><td>' + row + '<td>' + label).join('');
  }
</script>`);

let rig: Rig;

beforeAll(async () => {
  rig = await Rig.start({
    routes: { '/watchful': WATCHFUL, '/table': TABLE, '/blank': html('<p>Blank</p>') },
  });
});

afterAll(() => rig.close());

const patched = () => rig.page.evaluate('patched()');

test('a stop undoes every patch, and then no script runs and no traffic wakes the worker', async () => {
  await rig.record('/watchful');
  await expect
    .poll(patched)
    .toEqual(['log', 'attachShadow', 'insertRule', 'setProperty', 'define', 'value']);
  await rig.client.ask({ type: 'STOP_RECORDING' });
  await expect.poll(patched).toEqual([]);
  const frameSetter = await rig.page.evaluate(async () => {
    const frame = document.querySelector('iframe');
    await new Promise((onload) => Object.assign(frame, { onload, src: '/blank?again' }));
    return String(frame.contentWindow.Element.prototype.attachShadow);
  });
  expect(frameSetter).toContain('[native code]');

  await kill(rig, 'worker');
  const session = await rig.page.createCDPSession();
  const scripts = [];
  await session.send('Debugger.enable');
  session.on('Debugger.scriptParsed', ({ url }) => scripts.push(url));
  await rig.page.goto(rig.site.otherUrl('/watchful'));
  await rig.page.evaluate(() => fetch('/blank').then(() => history.pushState(null, '', '/route')));
  // Only time can show that nothing happens.
  await sleep(500);
  expect(scripts).toContain(rig.site.otherUrl('/watchful'));
  expect(scripts.filter((url) => /^(chrome-extension|afterimage):/.test(url))).toEqual([]);
  expect(await contextIdOf(rig, 'BACKGROUND')).toBeUndefined();
});

test('DOM recording backs off from a table that is rebuilt, and catches up when it calms', async () => {
  await rig.record('/table');
  await rig.page.evaluate(async () => {
    for (let round = 1; round <= 20; round++) {
      fill(1000, `round ${round}`);
      console.log(`round ${round}`);
      await new Promise((resolve) => setTimeout(resolve, 20));
    }
    document.body.append('All calm');
  });
  await waitUntilStored(rig, 'All calm');
  const { replay, lines, meta, files } = await saveHistory(rig);

  expect(lines).toHaveLength(20);
  expect(meta.warnings).toContain(NOTES.replayBusy);
  expect(files['report.md']).toContain(NOTES.replayBusy);
  expect(replay.filter(({ data }) => data.adds?.length > 1000)).toEqual([]);
  expect(await playToEnd(rig, replay)).toMatch(/999round 20.*All calm/s);
});

test('a page of 250,000 nodes is not snapshotted, and its logs go on', async () => {
  await rig.client.ask({ type: 'STOP_RECORDING' });
  await rig.open('/table');
  await rig.page.evaluate(() => {
    document.querySelector('table').hidden = true;
    fill(50_000, 'cell');
  });
  await rig.client.startRecording(rig.page);
  await rig.page.evaluate(() => console.log('still here'));
  await waitUntilStored(rig, 'replayTooLarge');
  const { replay, lines, meta } = await saveHistory(rig);

  expect(replay).toEqual([]);
  expect(lines).toEqual(['still here']);
  expect(meta.warnings).toContain(NOTES.replayTooLarge);
});

test("a flood and forged messages push out none of the page's errors or steps, and command nothing", async () => {
  await rig.record('/watchful');
  await rig.page.click('button');
  await rig.page.addScriptTag({ content: 'throw new Error("before the flood")' });
  await rig.page.addScriptTag({
    content: `
      const forge = (name, detail) => dispatchEvent(new CustomEvent('afterimage:' + name, { detail }));
      for (let line = 0; line < 100_000; line++) console.log('noise', line);
      for (let line = 0; line < 20000; line++) {
        forge('consoleErrors', JSON.stringify({ level: 'error', parts: ['noise ' + line] }));
        forge('errors', '{"source":"uncaught","text":"forged noise"}');
        forge('steps', '{"action":"click","text":"forged step","selector":"a"}');
      }
      for (const name of ['errors', 'replay', 'notes', 'relay-left']) {
        for (const detail of ['{', 'null', '[1]', '"forged note"', '['.repeat(9000), 7]) forge(name, detail);
      }
      forge('stop', '');
      postMessage({ type: 'STOP_RECORDING' }, '*');
      throw new Error('after the flood');`,
  });
  await rig.page.click('button');
  await waitUntilStored(rig, 'noise 99999');
  const { errors, steps, meta, files } = await saveHistory(rig);

  expect(errors.filter((text) => text.includes('flood'))).toEqual([
    'Uncaught Error: before the flood',
    'Uncaught Error: after the flood',
  ]);
  expect(steps.slice(1)).toEqual(['Click button "Go"', 'Click button "Go"']);
  expect(meta.warnings).toContain(NOTES.consoleDropped);
  expect(files['report.md']).not.toContain('forged note');
  expect(files['report.md'].length).toBeLessThan(5000);
  expect((await storedText(rig, ['history'])).length).toBeLessThan(3_000_000);
  expect((await rig.status()).state).toBe('recording');
});

test('a page stuck in an alert does not hold up a save, which has its last click and error', async () => {
  await rig.record('/watchful');
  await rig.waitForFootage(1);
  await rig.page.evaluate(() => {
    document.querySelector('button').onclick = () => {
      console.error('last words');
      alert('stuck');
    };
  });
  const opened = new Promise((resolve) => rig.page.once('dialog', resolve));
  const clicked = rig.page.click('button');
  const dialog = await opened;
  const { steps, lines, meta } = await saveHistory(rig);
  await dialog.dismiss();
  await clicked;

  expect(steps.at(-1)).toBe('Click button "Go"');
  expect(lines).toEqual(['last words']);
  expect(meta.warnings.join()).toContain('The page did not answer');
});

test('after a reload of the extension its scripts undo themselves, and the history is recovered', async () => {
  await rig.record('/watchful');
  await rig.waitForFootage(1);
  await rig.page.evaluate(() => console.error('before the reload'));
  await waitUntilStored(rig, 'before the reload');
  expect(await patched()).toContain('log');
  await kill(rig, 'reload');

  await expect.poll(patched).toEqual([]);
  await rig.waitForState('interrupted');
  expect(await rig.client.evaluate(() => chrome.scripting.getRegisteredContentScripts())).toEqual(
    [],
  );
  expect((await saveHistory(rig)).lines).toEqual(['before the reload']);
});
