import { readFile } from 'node:fs/promises';
import JSZip from 'jszip';
import { waitFor } from '../../../scripts/host/wait.ts';

export const html = (body) => `<!doctype html><meta charset="utf-8"><title>Test</title>${body}`;

export const script = (source) => (_request, response) =>
  response.writeHead(200, { 'content-type': 'text/javascript' }).end(source);

/** Saves, and reads the history from the zip's own files. */
export async function saveHistory(rig) {
  await rig.waitForFootage(0.1);
  const path = await rig.client.save();
  const zip = await JSZip.loadAsync(await readFile(path));
  const files = {};
  for (const file of zip.file(/\.(json|har|md|html)$/))
    files[file.name] = await file.async('string');
  const events = JSON.parse(files['logs/events.json']);
  const har = JSON.parse(files['logs/network.har']);
  const texts = (kind) => events.filter((event) => event.kind === kind).map(({ text }) => text);
  return {
    path,
    files,
    events,
    har,
    meta: JSON.parse(files['meta.json']),
    replay: JSON.parse(files['rrweb/session.json'] ?? '[]'),
    steps: texts('step'),
    lines: texts('console'),
    errors: texts('error'),
    request: (part) => har.log.entries.find(({ request }) => request.url.includes(part)),
  };
}

/** Every key and record of the given stores, or of all, as one text. */
export const storedText = (rig, stores?) =>
  rig.client.evaluate(async (wanted) => {
    const result = (request) =>
      new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const database = await result(indexedDB.open('afterimage'));
    const records = [];
    for (const name of wanted ?? database.objectStoreNames) {
      const store = database.transaction(name).objectStore(name);
      records.push(await Promise.all([result(store.getAllKeys()), result(store.getAll())]));
    }
    database.close();
    return JSON.stringify(records);
  }, stores);

export const waitUntilStored = (rig, text) =>
  waitFor(
    `"${text}" in the ring`,
    async () => (await storedText(rig, ['history'])).includes(text),
    20_000,
    200,
  );

/** The text that stock rrweb shows at the end of a replay, with that of shadow roots and frames. */
export async function playToEnd(rig, events) {
  const page = await rig.browser.newPage({ background: true });
  await page.addScriptTag({ path: 'node_modules/@rrweb/replay/dist/replay.umd.min.cjs' });
  const text = await page.evaluate((stream) => {
    const replayer = new rrwebReplay.Replayer(stream, { root: document.body });
    replayer.pause(replayer.getMetaData().totalTime + 1);
    const textOf = (node) => {
      if (node.nodeType === Node.TEXT_NODE) return node.data;
      const inner = node.shadowRoot ?? node.contentDocument;
      return [...node.childNodes, ...(inner ? [inner] : [])].map(textOf).join('');
    };
    return textOf(replayer.iframe.contentDocument.body).replaceAll('\u00a0', ' ');
  }, events);
  await page.close();
  return text;
}
