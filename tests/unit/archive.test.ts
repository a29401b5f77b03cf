import JSZip from 'jszip';
import { describe, expect, test } from 'vitest';
import { readArchive } from '../../persistence/archive/read.ts';
import { MAX_GROWTH_BYTES, MAX_ZIP_BYTES } from '../../persistence/archive/unzip.ts';
import { fromViewerPage } from '../../persistence/archive/viewer-page.ts';
import { writeArchive } from '../../persistence/archive/write.ts';
import { line, replay, sampleReport } from '../support/sample-report.ts';

const write = (contents = sampleReport()) => writeArchive(contents, '<body><!--archive--></body>');
const load = async (blob) => JSZip.loadAsync(await blob.arrayBuffer());
const blobOf = async (zip, options = {}) =>
  new Blob([await zip.generateAsync({ type: 'uint8array', ...options })]);

async function edited(edit, options = {}) {
  const zip = await load(await write());
  await edit(zip);
  return blobOf(zip, options);
}

const withMeta = (changes) =>
  edited((zip) => zip.file('meta.json', JSON.stringify({ ...sampleReport().meta, ...changes })));

async function plain({ video, earlierVideo, screenshot, ...rest }) {
  const media = await Promise.all([video, earlierVideo, screenshot].map((blob) => blob?.text()));
  return { damage: [], ...rest, media };
}

describe('writing', () => {
  test('an archive has the documented files', async () => {
    expect(Object.keys((await load(await write())).files).sort()).toEqual([
      'logs/events.json',
      'logs/network.har',
      'meta.json',
      'report.html',
      'report.md',
      'rrweb/session.json',
      'screenshot.png',
      'video/last_30sec.webm',
    ]);
  });

  test('what is written is read back, with several tabs and an earlier video', async () => {
    const earlierVideo = { ...sampleReport().meta.video, path: 'video/before_gap.webm' };
    const contents = sampleReport(
      {
        replays: [replay(), replay([['p', {}, 'Zweiter Tab 🛒']])],
        earlierVideo: new Blob(['early']),
      },
      { earlierVideo },
    );
    expect(await plain(await readArchive(await write(contents)))).toEqual(await plain(contents));
  });

  test('recorded text cannot end its element in report.html, and comes back as it was', async () => {
    const events = [line(0, "</script><!-- <script> $& $' <!--archive-->")];
    const page = await (await load(await write(sampleReport({ events }))))
      .file('report.html')
      .async('string');
    const blocks = new Map(
      [...page.matchAll(/<script [^>]*id="(.+?)">([^<]*)<\/script>/g)].map(([, id, text]) => [
        id,
        text,
      ]),
    );
    expect(page.match(/<\/script>/g)).toHaveLength(blocks.size);
    expect(fromViewerPage((id) => blocks.get(id)).contents.events).toEqual(events);
  });
});

describe('an archive that was unzipped and zipped again opens the same', () => {
  test.each([
    ['in a folder, by macOS', (path) => [`my report/${path}`, `__MACOSX/my report/${path}`]],
    ['two folders deep', (path) => [`Downloads/bug/${path}`]],
    ['with backslashes, by Windows', (path) => [`bug/${path}`.replaceAll('/', '\\')]],
  ])('%s', async (_, pathsFor) => {
    const again = new JSZip().file('.DS_Store', 'x');
    for (const entry of Object.values((await load(await write())).files)) {
      const [path, fork] = pathsFor(entry.name);
      again.file(path, await entry.async('uint8array'));
      if (fork) again.file(fork, 'a resource fork');
    }
    const contents = await readArchive(await blobOf(again, { compression: 'DEFLATE' }));
    expect(await plain(contents)).toEqual(await plain(sampleReport()));
  });
});

describe('a zip that cannot be read gets a message that names the cause', () => {
  test.each([
    [/is empty/, () => new Blob([])],
    [/not a zip/, () => new Blob(['%PDF-1.7'])],
    [/truncated/, async () => (await write()).slice(0, -40)],
    [/not an Afterimage report: it has no meta.json/, () => blobOf(new JSZip().file('a.txt', 'a'))],
    [/has no formatVersion/, () => blobOf(new JSZip().file('meta.json', '{"name":"theme"}'))],
    [/not valid JSON/, () => edited((zip) => zip.file('meta.json', '{'))],
    [/newer format \(2\)/, () => withMeta({ formatVersion: 2, page: 'changed' })],
    [/"page.url" should be string/, () => withMeta({ page: { url: 1, title: '' } })],
    [/2 folders/, () => blobOf(new JSZip().file('a/meta.json', '').file('b/meta.json', ''))],
    [
      /too large: 1025 MB/,
      () => new Blob(Array(MAX_ZIP_BYTES / 2 ** 20 + 1).fill(new Blob([new Uint8Array(2 ** 20)]))),
    ],
  ])('%s', async (message, make) => {
    await expect(readArchive(await make())).rejects.toThrow(message);
  });

  test('a small zip that unpacks to far more', async () => {
    const padding = new Uint8Array(MAX_GROWTH_BYTES + 2 ** 22);
    const options = { compression: 'DEFLATE', compressionOptions: { level: 1 } };
    const bomb = await edited((zip) => zip.file('logs/events.json', padding), options);
    await expect(readArchive(bomb)).rejects.toThrow(/unpacks to more than 256 MB/);
  });
});

describe('damage within an archive costs only what is damaged', () => {
  test('a bad record', async () => {
    const events = [line(0, 'good'), { kind: 'console' }, null];
    const contents = await readArchive(
      await edited((zip) => zip.file('logs/events.json', JSON.stringify(events))),
    );
    expect(contents.events).toEqual([events[0]]);
    expect(contents.damage).toEqual(['2 of the records in logs/events.json could not be read.']);
  });

  test('a missing video and a broken log', async () => {
    const zip = await edited((files) =>
      files.remove('video/last_30sec.webm').file('logs/network.har', '{"log"'),
    );
    const { meta, events, damage } = await readArchive(zip);
    expect(meta.video).toBeNull();
    expect(events).toEqual(sampleReport().events);
    expect(damage).toEqual([
      'logs/network.har could not be read.',
      'video/last_30sec.webm is missing.',
    ]);
  });

  test('a flipped byte', async () => {
    const bytes = Buffer.from(await (await write()).arrayBuffer());
    bytes[bytes.indexOf('the bytes of a video')] ^= 1;
    expect((await readArchive(new Blob([bytes]))).damage).toEqual([
      'video/last_30sec.webm is damaged: its checksum does not match.',
    ]);
  });

  test('a video path that leaves its folder is not followed', async () => {
    const video = { ...sampleReport().meta.video, path: '../report.html' };
    const { meta, damage } = await readArchive(await withMeta({ video }));
    expect(meta.video).toBeNull();
    expect(damage).toEqual(['meta.json names a video outside video/.']);
  });
});
