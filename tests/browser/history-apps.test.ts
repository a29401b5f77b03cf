import { createReadStream, existsSync } from 'node:fs';
import { extname } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { Rig } from '../../scripts/rig/rig.ts';
import { html, playToEnd, saveHistory, script, waitUntilStored } from './support/history.ts';

const TYPES = { '.js': 'text/javascript', '.css': 'text/css' };

const fromPackage = (request, response) => {
  const path = `node_modules${new URL(request.url, 'http://localhost').pathname}`;
  if (!existsSync(path)) return response.writeHead(404).end();
  response.writeHead(200, { 'content-type': TYPES[extname(path)] ?? 'application/octet-stream' });
  createReadStream(path).pipe(response);
};

const SPEC = {
  openapi: '3.0.0',
  info: { title: 'Pet shop', version: '1' },
  paths: {
    '/pets': {
      get: {
        summary: 'List the pets',
        parameters: [{ name: 'api_key', in: 'query', schema: { type: 'string' } }],
        responses: { 200: { description: 'The pets' } },
      },
    },
  },
};

const SWAGGER =
  html(`<link rel="stylesheet" href="/swagger-ui-dist/swagger-ui.css"><div id="app"></div>
  <script src="/swagger-ui-dist/swagger-ui-bundle.js"></script>
  <script>SwaggerUIBundle({ spec: ${JSON.stringify(SPEC)}, dom_id: '#app', validatorUrl: null })</script>`);

const MONACO = html(`<h1>Notes</h1><div id="app" style="height:300px"></div>
  <script src="/monaco-editor/min/vs/loader.js"></script>
  <script>
    require.config({ paths: { vs: '/monaco-editor/min/vs' } });
    require(['vs/editor/editor.main'], () => {
      window.editor = monaco.editor.create(app, { ariaLabel: 'Notes', quickSuggestions: false });
    });
  </script>`);

const STRICT_POLICY =
  "default-src 'none'; script-src 'self'; require-trusted-types-for 'script'; trusted-types 'none'";

let rig: Rig;

beforeAll(async () => {
  rig = await Rig.start({
    routes: {
      '/blank': html(''),
      '/swagger': SWAGGER,
      '/swagger-ui-dist/*': fromPackage,
      '/monaco': MONACO,
      '/monaco-editor/*': fromPackage,
      '/strict': (_request, response) =>
        response
          .writeHead(200, { 'content-type': 'text/html', 'content-security-policy': STRICT_POLICY })
          .end(html('<button>Go</button><script src="/strict.js"></script>')),
      '/strict.js': script(`document.querySelector('button').onclick = ({ target }) => {
        target.style.color = 'red';
        target.after('Clicked');
        console.log('clicked');
        target.innerHTML = 'refused';
      };`),
    },
  });
});

afterAll(() => rig.close());

test('Swagger UI works while it is recorded, and its key stays out', async () => {
  await rig.record('/blank');
  const { page } = rig;
  await page.goto(rig.site.url('/swagger'));
  await page.locator('.opblock-summary-control').click();
  await page.locator('.try-out__btn').click();
  await page.locator('input[placeholder="api_key"]:enabled').click();
  await page.keyboard.type('hushhush');
  // Swagger UI takes a field's value only after a pause.
  await page.waitForFunction(
    () => {
      document.querySelector('.execute').click();
      return document.querySelector('.request-url')?.textContent.includes('hushhush');
    },
    { polling: 500 },
  );
  await waitUntilStored(rig, 'Not Found');
  await waitUntilStored(rig, 'Request URL');
  const { steps, errors, request, replay, files } = await saveHistory(rig);

  expect(steps).toEqual(expect.arrayContaining(['Click button "Try it out"', 'Type in "api_key"']));
  expect(errors).toEqual([]);
  expect(request('/pets?api_key=REDACTED').response.status).toBe(404);
  expect(Object.values(files).join()).not.toContain('hushhush');
  expect(await playToEnd(rig, replay)).toMatch(/Pet shop.*List the pets.*Request URL/s);
});

test('Monaco works while it is recorded, and what is typed in it is masked', async () => {
  await rig.record('/blank');
  const { page } = rig;
  await page.goto(rig.site.url('/monaco'));
  await page.locator('.view-lines').click();
  await page.keyboard.type('hushhush');
  expect(await page.evaluate(() => window.editor.getValue())).toBe('hushhush');
  await waitUntilStored(rig, '********');
  const { steps, errors, replay, files } = await saveHistory(rig);

  expect(steps.at(-1)).toBe('Type in "Notes"');
  expect(errors).toEqual([]);
  expect(Object.values(files).join()).not.toContain('hushhush');
  expect(await playToEnd(rig, replay)).toMatch(/Notes.*\*{8}/s);
});

test("under a strict CSP with Trusted Types, the only violation is the page's own", async () => {
  await rig.record('/blank');
  await rig.page.goto(rig.site.url('/strict'));
  await rig.page.click('button');
  await waitUntilStored(rig, 'Content Security Policy');
  await waitUntilStored(rig, 'Clicked');
  const { steps, lines, errors, replay } = await saveHistory(rig);

  expect(steps.at(-1)).toBe('Click button "Go"');
  expect(lines).toEqual(['clicked']);
  expect(errors).toEqual([
    expect.stringMatching(/^Uncaught TypeError: .*TrustedHTML/),
    'Content Security Policy blocked trusted-types-sink (require-trusted-types-for)',
  ]);
  expect(await playToEnd(rig, replay)).toContain('GoClicked');
});
