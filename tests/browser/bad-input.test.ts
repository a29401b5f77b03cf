import { afterAll, beforeAll, expect, test } from 'vitest';
import { judge } from '../../scripts/rig/archive.ts';
import { Rig } from '../../scripts/rig/rig.ts';
import { badgeOnPage, noticeTopics } from './support/targets.ts';

let rig: Rig;
beforeAll(async () => {
  rig = await Rig.start();
});
afterAll(() => rig.close());

const refusal = (pattern) => ({ success: false, error: expect.stringMatching(pattern) });

test('Save with nothing recorded says so, in a notification too', async () => {
  expect(await rig.status()).toMatchObject({ state: 'idle', bufferedSeconds: 0 });
  expect(await rig.client.send({ type: 'SAVE_ARCHIVE' })).toEqual(
    refusal(/nothing has been recorded/),
  );
  expect(await noticeTopics(rig)).toEqual([{ kind: 'problem' }]);
});

test.each([
  [{ type: 'REWIND' }, /Unknown message type "REWIND"/],
  [{ type: 'START_RECORDING', source: 'camera' }, /malformed: source.*"camera"/],
  [{ type: 'START_RECORDING', tabId: '7' }, /malformed: tabId/],
  [{ type: 'START_RECORDING', tabId: 1 }, /no tab with the id 1/],
  [{ type: 'DOWNLOAD_REPORT', reportId: 'gone' }, /deleted or has expired/],
  [{}, /malformed: type/],
  ['SAVE_ARCHIVE', /malformed/],
  [null, /malformed/],
])('the message %j is refused with its cause', async (message, pattern) => {
  expect(await rig.client.send(message)).toEqual(refusal(pattern));
});

test.each([
  ['/clock', /only after you click its toolbar button/],
  ['chrome://version', /does not let this page be recorded/],
])('Start on %s without the grant names the cause', async (path, pattern) => {
  await rig.open(path);
  expect(await rig.client.send({ type: 'START_RECORDING' })).toEqual(refusal(pattern));
  expect(await rig.status()).toMatchObject({ state: 'idle', isStarting: false });
});

test('Save in the first second gives a video', async () => {
  await rig.record('/clock?still');
  const { frames, complaints, meta } = await judge(await rig.client.save());
  expect([frames.length > 0, complaints, meta.page.title]).toEqual([true, '', 'Clock']);
});

test('Start while recording is refused, and the recording goes on', async () => {
  expect(await rig.client.send({ type: 'START_RECORDING' })).toEqual(refusal(/already recording/));
  expect(await rig.client.send({ type: 'DISCARD_RECORDING' })).toEqual(
    refusal(/Stop the recording/),
  );
  expect((await rig.status()).state).toBe('recording');
  expect(await badgeOnPage(rig)).toBe('REC');
});

test('five saves at once give five whole archives', async () => {
  const zips = await Promise.all(Array.from({ length: 5 }, () => rig.client.save()));
  expect(new Set(zips).size).toBe(5);
  for (const zip of zips) {
    const { complaints, meta } = await judge(zip);
    expect([complaints, meta.video.gaps]).toEqual(['', []]);
  }
});

test('a page that hangs does not hold up a save', async () => {
  const opened = new Promise((resolve) => rig.page.once('dialog', resolve));
  await rig.page.evaluate(() => setTimeout(alert));
  const dialog = await opened;
  expect((await judge(await rig.client.save())).complaints).toBe('');
  await dialog.dismiss();
});

test('a tab that something else captures is refused, and the stopped recording is kept', async () => {
  await rig.client.ask({ type: 'STOP_RECORDING' });
  expect(await badgeOnPage(rig)).toBe('');
  const { bufferedSeconds } = await rig.status();
  // Chrome allows one capture a tab, whichever extension holds it.
  await rig.client.evaluate(async () => {
    const [tab] = await chrome.tabs.query({ active: true, lastFocusedWindow: true });
    const chromeMediaSourceId = await chrome.tabCapture.getMediaStreamId({ targetTabId: tab.id });
    const video = { mandatory: { chromeMediaSource: 'tab', chromeMediaSourceId } };
    globalThis.rival = await navigator.mediaDevices.getUserMedia({ video });
  });
  expect(await rig.client.send({ type: 'START_RECORDING' })).toEqual(refusal(/Another extension/));
  expect(await rig.status()).toMatchObject({ state: 'stopped', bufferedSeconds });
  expect((await judge(await rig.client.save())).entries).toContain('screenshot.png');
});

test('Discard leaves nothing to save', async () => {
  await rig.client.ask({ type: 'DISCARD_RECORDING' });
  expect(await rig.status()).toMatchObject({ state: 'idle', bufferedSeconds: 0 });
  expect(await rig.client.send({ type: 'SAVE_ARCHIVE' })).toEqual(refusal(/nothing/));
});
