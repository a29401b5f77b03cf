import { har as validateHar } from 'har-validator';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { judge } from '../../scripts/rig/archive.ts';
import { CLOCK_PAGE } from '../../scripts/rig/clock.ts';
import { contextIdOf, kill } from '../../scripts/rig/deaths.ts';
import { Rig } from '../../scripts/rig/rig.ts';
import { html, playToEnd, saveHistory, waitUntilStored } from './support/history.ts';

const FORM = html(`
  <form aria-label="Checkout" onsubmit="return false">
    <label>Email <input id="email"></label>
    <label>Country <select id="country">${'<option>France'.repeat(250)}<option>Japan</select></label>
    <label id="terms"><input type="checkbox"> Terms</label>
    <button id="pay"><b>Pay now</b></button>
  </form>
  <div id="widget"></div>
  <iframe srcdoc="<p>In a frame</p>"></iframe>
  <script>
    widget.attachShadow({ mode: 'open' }).innerHTML =
      '<form name="gift" onsubmit="return false"><input type="checkbox" aria-label="Wrap"><button>Add gift</button></form>';
    pay.onclick = () => document.body.append('Paid in full');
  </script>`);

const FIRST_SCRIPT = html(`<script>
  console.log('first line on ' + location.hostname);
  function boot() { throw new TypeError('first script on ' + location.hostname); }
  boot();
</script><p>Loaded</p>`);

let rig: Rig;

beforeAll(async () => {
  rig = await Rig.start({
    routes: {
      '/form': FORM,
      '/first': FIRST_SCRIPT,
      '/blank': html('<p>Blank</p>'),
      '/ticking': `${CLOCK_PAGE}<button>Break</button>`,
      '/moved': (_request, response) => response.writeHead(302, { location: '/blank?moved' }).end(),
      '/broken': (_request, response) =>
        response.writeHead(500, { 'x-request-id': 'r1' }).end('no'),
      '/reset': (request) => request.socket.destroy(),
      '/stream': (_request, response) =>
        response.writeHead(200, { 'content-type': 'text/event-stream' }).write('data: one\n\n'),
    },
  });
});

afterAll(() => rig.close());

test('steps read as a person would write them, and the replay plays in stock rrweb', async () => {
  await rig.record('/form');
  const { page } = rig;
  await page.click('#email');
  await page.keyboard.type('someone');
  await page.select('#country', 'Japan');
  await page.click('#terms');
  await page.click('#pay b');
  await page.click('#widget >>> input');
  await page.click('#widget >>> button');
  await page.focus('#email');
  await page.keyboard.press('Escape');
  await page.keyboard.press('Enter');
  const { steps, events, replay, files } = await saveHistory(rig);

  expect(steps).toEqual([
    `Start on ${rig.site.url('/form')}`,
    'Click field "Email"',
    'Type in "Email"',
    'Choose "Japan" in "Country"',
    'Check "Terms"',
    'Click button "Pay now"',
    'Submit form "Checkout"',
    'Check "Wrap"',
    'Click button "Add gift"',
    'Submit form "gift"',
    'Press Escape in "Email"',
    'Press Enter in "Email"',
    'Submit form "Checkout"',
  ]);
  const { selector } = events.find(({ text }) => text.includes('Add gift'));
  expect(await page.$eval(selector, (element) => element.textContent)).toBe('Add gift');
  expect(files['report.md']).toMatch(/^6\. -?0:\d\d\.\d `Click button "Pay now"`$/m);
  expect(replay.slice(0, 2).map(({ type }) => type)).toEqual([4, 2]);
  expect(await playToEnd(rig, replay)).toMatch(/Add gift.*In a frame.*Paid in full/s);
});

test('every level and kind of error is kept in order, whatever the values', async () => {
  await rig.record('/blank');
  await rig.page.addScriptTag({
    content: `
      const cycle = { big: 10n, get trap() { window.getterRan = true; throw new Error('getter'); } };
      cycle.self = cycle;
      console.debug('%s of %d', 'one', 2);
      console.info(cycle, document.body);
      console.error('three');
      console.warn('x'.repeat(5e6), new Array(1e8));
      Promise.reject(new RangeError('rejected'));
      document.body.append(Object.assign(new Image(), { src: '/missing.png' }));
      throw 'thrown';`,
  });
  await waitUntilStored(rig, 'Failed to load');
  const { events, errors } = await saveHistory(rig);

  expect(events.slice(1, 6).map(({ level, source, text }) => [level ?? source, text])).toEqual([
    ['debug', 'one of 2'],
    ['info', '{big: 10n, trap: (getter), self: [Circular]} <body>'],
    ['error', 'three'],
    ['warn', expect.stringMatching(/^x{2000}… \[undefined, .*…\]$/)],
    ['uncaught', 'Uncaught thrown'],
  ]);
  expect(events[3].stack).not.toContain('console.js');
  expect(errors).toContain('Uncaught (in promise) RangeError: rejected');
  expect(errors).toContain(`Failed to load <img> ${rig.site.url('/missing.png')}`);
  expect(await rig.page.evaluate(() => window.getterRan)).toBeUndefined();
});

test("DevTools is told to ignore the wrapper, so a line is the page's own", async () => {
  await rig.record('/blank');
  const session = await rig.page.createCDPSession();
  const maps = new Map();
  session.on('Debugger.scriptParsed', (script) => maps.set(script.scriptId, script.sourceMapURL));
  await Promise.all([session.send('Debugger.enable'), session.send('Runtime.enable')]);
  const logged = new Promise((resolve) => session.once('Runtime.consoleAPICalled', resolve));
  await rig.page.addScriptTag({ content: '(function ownCode() { console.log(1); })()' });

  const [wrapper, caller] = (await logged).stackTrace.callFrames;
  const map = JSON.parse(atob(maps.get(wrapper.scriptId).split(',')[1]));
  expect(map.ignoreList).toEqual(map.sources.map((_, index) => index));
  expect(caller.functionName).toBe('ownCode');
});

test('history follows the tab and its frames through every kind of navigation, and no other tab', async () => {
  await rig.record('/blank');
  const { page, site } = rig;
  await page.goto(site.url('/first'));
  await page.reload();
  await page.evaluate(() => {
    history.pushState(null, '', '/route');
    window.isSamePage = true;
  });
  await page.goto(site.otherUrl('/first'));
  await page.goBack();
  await page.waitForFunction(() => window.isSamePage);
  await expect
    .poll(() => page.evaluate(() => Element.prototype.attachShadow.name))
    .not.toBe('attachShadow');
  await page.evaluate(async (src) => {
    console.log('back from the cache');
    const frame = Object.assign(document.createElement('iframe'), { src });
    await new Promise((onload) => document.body.append(Object.assign(frame, { onload })));
  }, site.otherUrl('/first?framed'));
  const other = await rig.browser.newPage({ background: true });
  await other.goto(site.url('/first?other-tab'));
  await other.close();
  const { steps, events, lines, files, replay } = await saveHistory(rig);

  expect(steps.slice(1)).toEqual([
    `Go to ${site.url('/first')}`,
    `Reload ${site.url('/first')}`,
    `Go to ${site.url('/route')}`,
    `Go to ${site.otherUrl('/first')}`,
    `Go back or forward to ${site.url('/route')}`,
  ]);
  const errors = events.filter(({ kind }) => kind === 'error');
  expect(errors.map(({ url }) => url)).toEqual([
    site.url('/first'),
    site.url('/first'),
    site.otherUrl('/first'),
    site.otherUrl('/first?framed'),
  ]);
  expect(errors[0].text).toBe('Uncaught TypeError: first script on 127.0.0.1');
  expect(errors[0].stack).toContain(`at boot (${site.url('/first')}:3:`);
  expect(lines.filter((line) => line === 'back from the cache')).toHaveLength(1);
  expect(Object.values(files).join()).not.toContain('other-tab');
  expect(replay.findLast(({ type }) => type === 4).data.href).toBe(site.url('/route'));
});

test('requests make a valid HAR, with redirects, failures and a stream that is still open', async () => {
  await rig.record('/blank');
  const firstChunk = await rig.page.evaluate(async () => {
    await (await fetch('/moved')).text();
    await (await fetch('/broken?filter[a]={b}|c', { method: 'POST', body: 'body' })).text();
    await fetch('/reset').catch(() => {});
    window.reader = (await fetch('/stream')).body.getReader();
    return new TextDecoder().decode((await window.reader.read()).value);
  });
  await waitUntilStored(rig, 'text/event-stream');
  const { har, request, files } = await saveHistory(rig);

  expect(firstChunk).toBe('data: one\n\n');
  await validateHar(har);
  expect(request('/moved').response).toMatchObject({
    status: 302,
    redirectURL: rig.site.url('/blank?moved'),
  });
  expect(request('/blank?moved').response.status).toBe(200);
  expect(request('/broken')).toMatchObject({
    request: { method: 'POST', queryString: [{ name: 'filter[a]', value: '{b}|c' }] },
    response: {
      status: 500,
      headers: expect.arrayContaining([{ name: 'x-request-id', value: 'r1' }]),
    },
    _resourceType: 'xmlhttprequest',
  });
  expect(request('/reset')._error).toMatch(/^net::ERR_/);
  expect(request('/stream')).toMatchObject({ _pending: true, response: { status: 200 } });
  expect(files['report.md']).toMatch(/## Failed requests\n\n- \S+ `500 POST /);
});

test('what happens while the worker sleeps is not lost', async () => {
  await rig.record('/blank');
  await waitUntilStored(rig, 'Blank');
  await kill(rig, 'worker');
  expect(await contextIdOf(rig, 'BACKGROUND')).toBeUndefined();
  await rig.page.evaluate(async () => {
    await Promise.all([fetch('/broken?asleep'), console.error('while asleep')]);
    document.body.append('Still recorded');
  });
  await waitUntilStored(rig, 'while asleep');
  const { request, lines, replay } = await saveHistory(rig);

  expect(request('/broken?asleep').response.status).toBe(500);
  expect(lines).toEqual(['while asleep']);
  expect(await playToEnd(rig, replay)).toContain('Still recorded');
});

test('a step, its error and its request are on the clock that the video shows', async () => {
  await rig.record('/ticking');
  await rig.page.evaluate(() => {
    document.querySelector('button').onclick = () => {
      window.paintedMs = Date.now();
      console.error('broke');
      window.done = fetch('/broken');
    };
  });
  await rig.waitForFootage(1);
  await rig.page.click('button');
  const clickedMs = await rig.page.evaluate(() => window.done.then(() => window.paintedMs));
  await rig.waitForFootage((await rig.status()).bufferedSeconds + 1);
  const { path, events, request, meta } = await saveHistory(rig);

  const { frames } = await judge(path);
  const skewsMs = frames
    .filter(({ paintedMs }) => paintedMs !== undefined)
    .map(({ videoMs, paintedMs }) => Date.parse(meta.video.startedAt) + videoMs - paintedMs)
    .sort((a, b) => a - b);
  const inVideoMs = clickedMs + skewsMs[Math.floor(skewsMs.length / 2)];
  const times = [...events.slice(1).map(({ time }) => time), request('/broken').startedDateTime];
  expect(times).toHaveLength(3);
  expect(times).toEqual(times.toSorted());
  for (const time of times) expect(Math.abs(Date.parse(time) - inVideoMs)).toBeLessThan(150);
});

test('a kind that is switched off is not kept, and the report says so', async () => {
  await rig.client.configure({ keepConsole: false, keepReplay: false });
  onTestFinished(() => rig.client.configure({ keepConsole: true, keepReplay: true }));
  await rig.record('/blank');
  await rig.page.goto(rig.site.url('/first'));
  const { events, replay, meta, request } = await saveHistory(rig);

  expect(events.map(({ kind }) => kind)).toEqual(['step', 'step']);
  expect(replay).toEqual([]);
  expect(request('/first')).toBeDefined();
  expect(meta.warnings.filter((warning) => warning.includes('switched off'))).toHaveLength(2);
});

test('a worker that dies costs no line, and a browser that dies leaves all but the last', async () => {
  await rig.record('/blank');
  await rig.waitForFootage(1);
  await rig.page.evaluate(() => {
    window.count = 0;
    setInterval(() => console.log(`line ${window.count++}.`), 20);
  });
  await waitUntilStored(rig, 'line 10.');
  await kill(rig, 'worker');
  const lastLine = `line ${(await rig.page.evaluate(() => window.count)) + 10}.`;
  await waitUntilStored(rig, lastLine);
  await kill(rig, 'browser');
  await rig.waitForState('interrupted');
  const { lines, meta } = await saveHistory(rig);

  expect(meta.reason).toBe('recovered');
  expect(lines).toContain(lastLine);
  expect(lines).toEqual(lines.map((_, index) => `line ${index}.`));
});
