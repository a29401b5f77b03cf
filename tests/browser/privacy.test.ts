import { readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { Rig } from '../../scripts/rig/rig.ts';
import { html, saveHistory, storedText, waitUntilStored } from './support/history.ts';

/** Every planted secret has `hush` in it, with the name of its place. */
const PLANTED = /hush[-\w]*|4111 ?1111 ?1111 ?1111|eyJhbGciOiJIUzI1NiJ9/gi;
const JWT = 'eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiJhIn0.hushjwt';

const SECRETS = html(`
  <meta name="anything" content="hush-meta">
  <style>.token:hover { color: red } p { background: url(/a.png?sig=hush-css) }</style>
  <input type="hidden" value="hush-hidden">
  <input id="prefilled" value="hush-prefilled" title="hush-tooltip">
  <input id="emptied" value="hush-emptied">
  <input type="checkbox" value="hush-checkbox" id="box">
  <label id="both">Name <input id="name"> <button id="labelled" aria-labelledby="both name">Go</button></label>
  <input id="password" type="password" aria-label="Password">
  <input id="file" type="file">
  <textarea id="area">hush-textarea</textarea>
  <div id="editor" contenteditable><p>hush-editable <a href="/hush-link">x</a></p></div>
  <button id="private"><span class="private" title="hush-title">hush-selector</span> Open</button>
  <my-field value="hush-custom"></my-field>
  <div id="widget"></div>
  <a href="/next?page=2&Api_Key=hush-href" data-auth-token="hush-attribute" data-x="${JWT}">Next</a>
  <p data-config='{"clientSecret":"hush-json"}'>Card 4111 1111 1111 1111</p>
  <!-- hush-comment -->
  <iframe srcdoc="<input value='hush-frame'>"></iframe>
  <script>
    const inline = 'hush-script';
    emptied.value = '';
    widget.attachShadow({ mode: 'open' }).innerHTML =
      '<input value="hush-shadow"><div contenteditable>hush-shadow-editable</div>';
  </script>`);

const netLogPath = join(tmpdir(), `afterimage-net-${crypto.randomUUID()}.json`);
let rig: Rig;

beforeAll(async () => {
  rig = await Rig.start({
    args: [`--log-net-log=${netLogPath}`],
    routes: {
      '/secrets': SECRETS,
      '/plain': html('<p>Plain</p>'),
      '/bank': html(`<button>hush-bank</button><script>
        console.error('hush-bank-line');
        fetch('/plain?hush-bank-request');
        const open = location.origin.replace('localhost', '127.0.0.1');
        document.write('<iframe src="' + open + '/partner?hush-bank-frame"></iframe>');
      </script>`),
      '/partner': html(
        `<script>console.log('hush-partner'); fetch('/plain?hush-partner')</script>`,
      ),
      '/api': (_request, response) =>
        response
          .writeHead(401, { 'set-cookie': 'a=hush-set-cookie', 'x-custom': 'hush-response' })
          .end('hush-response-body'),
    },
  });
});

afterAll(async () => {
  await rig.close();
  await rm(netLogPath, { force: true });
});

async function leaks(files) {
  const places = { ...files, IndexedDB: await storedText(rig) };
  return Object.entries(places).flatMap(([place, text]) =>
    (text.match(PLANTED) ?? []).map((secret) => `${secret} in ${place}`),
  );
}

test('no planted secret reaches the zip or the database, and all else does', async () => {
  await rig.client.configure({ maskSelectors: ['a[b', '.private'], redactNames: ['Tenant'] });
  await rig.record('/secrets?page=2&TOKEN=hush-query#access_token=hush-fragment');
  const { page } = rig;
  for (const id of ['name', 'password', 'area', 'editor'])
    await page.type(`#${id}`, `hush-typed-${id}`);
  await page.type('#widget >>> div', 'hush-typed-shadow');
  for (const id of ['box', 'labelled', 'private', 'editor', 'prefilled'])
    await page.click(`#${id}`);
  await writeFile(join(rig.dir, 'hush-file.txt'), '');
  await (await page.$('#file')).uploadFile(join(rig.dir, 'hush-file.txt'));
  await page.addScriptTag({
    content: `
      password.type = 'text';
      prefilled.setAttribute('value', 'hush-set-attribute');
      area.value = 'hush-set-value';
      editor.append('hush-appended');
      document.querySelector('meta[name]').content = 'hush-meta-change';
      document.body.insertAdjacentHTML('beforeend', '<input type="hidden" value="hush-late">');
      console.log({ user: 'ada', PassWord: 'hush-object', nested: { sessionId: 'hush-nested' } });
      console.log('token', 'hush-argument', JSON.stringify({ secret: 'hush-string', tenant: 'hush-own' }));
      console.warn('${JWT}', 4111111111111111, 'https://ada:hush-credentials@example.test/', prefilled);
      history.pushState(null, '', '?page=3&session_id=hush-route');
      window.done = fetch('/api?page=2&apiKey=hush-request', {
        method: 'POST',
        headers: { authorization: 'Bearer hush-header', 'x-custom': 'hush-custom-header' },
        body: 'hush-body',
      }).then((response) => response.text());
      throw new Error('Login failed, password=hush-error');`,
  });
  await page.evaluate(() => window.done);
  await waitUntilStored(rig, 'Unauthorized');
  const { files, steps, lines, errors, request, meta } = await saveHistory(rig);

  expect(await leaks(files)).toEqual([]);
  expect(steps).toEqual(expect.arrayContaining(['Type in "Password"', 'Click button "Open"']));
  expect(lines[0]).toBe('{user: "ada", PassWord: "REDACTED", nested: {sessionId: "REDACTED"}}');
  expect(errors).toContain('Uncaught Error: Login failed, password=REDACTED');
  expect(request('/api?page=2&apiKey=REDACTED').response.status).toBe(401);
  expect(meta.page.url).toBe(rig.site.url('/secrets?page=3&session_id=REDACTED'));
  expect(files['rrweb/session.json']).toContain('/next?page=2&Api_Key=REDACTED');
  expect(files['rrweb/session.json']).toContain('.token:hover { color: red; }');
  expect(await page.$eval('#password', (input) => input.getAttributeNames())).toHaveLength(3);
});

test('a blocked site leaves no history, nor do the frames in it', async () => {
  await rig.client.configure({ blockedSites: ['localhost'] });
  await rig.record('/plain');
  const { page, site } = rig;
  await page.goto(site.otherUrl('/bank?hush-bank-url'));
  await page.click('button');
  await page.goto(site.url('/plain?after'));
  await page.evaluate(async (src) => {
    const frame = Object.assign(document.createElement('iframe'), { src });
    await new Promise((onload) => document.body.append(Object.assign(frame, { onload })));
    console.log('after the bank');
  }, site.otherUrl('/partner'));
  const { files, lines, request, meta } = await saveHistory(rig);

  expect(await leaks(files)).toEqual([]);
  expect(files['logs/network.har'] + files['logs/events.json']).not.toContain('localhost');
  expect(lines).toEqual(['after the bank']);
  expect(request('/plain?after').response.status).toBe(200);
  expect(meta.warnings).toContain('No history was kept while a blocked site was in view.');
});

// Last, as Chrome completes its log of the network only when it exits.
test('the extension itself makes no request', async () => {
  await rig.record('/secrets');
  await saveHistory(rig);
  // One of the test's own, from the extension's origin, shows that the log would have it.
  const controlUrl = rig.site.url('/plain?control');
  await rig.client.evaluate((url) => fetch(url).then(({ ok }) => ok), controlUrl);
  await rig.browser.close();

  const { events } = JSON.parse(await readFile(netLogPath, 'utf8'));
  const own = events.filter(({ params }) => params?.initiator?.startsWith('chrome-extension:'));
  expect([...new Set(own.map(({ params }) => params.url))]).toEqual([controlUrl]);
});
