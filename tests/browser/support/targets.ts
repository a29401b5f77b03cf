import { expect } from 'vitest';

/** Runs a script in the offscreen document or the worker, to bring about a fault from outside. */
export async function runIn(rig, file, script) {
  const target = await rig.targetOf(file);
  const session = await target.createCDPSession();
  const { result, exceptionDetails } = await session.send('Runtime.evaluate', {
    expression: `(${script})()`,
    awaitPromise: true,
    returnByValue: true,
  });
  await session.detach();
  if (exceptionDetails) throw new Error(exceptionDetails.exception?.description);
  return result.value;
}

export const badgeOnPage = (rig) =>
  rig.client.evaluate(async () => {
    const [tab] = await chrome.tabs.query({ active: true, lastFocusedWindow: true });
    return chrome.action.getBadgeText({ tabId: tab.id });
  });

/** What the notifications that are showing are about. */
export async function noticeTopics(rig) {
  const ids = Object.keys(await rig.client.evaluate(() => chrome.notifications.getAll()));
  return ids.map((id) => JSON.parse(id));
}

/** Chrome gives the focus to a tab whose capture starts, and that closes the popup. */
export async function reopenPopup(rig, popup) {
  await expect.poll(() => popup.isClosed()).toBe(true);
  return rig.client.openPopup(rig.page);
}
