import { messageOf } from '../../persistence/errors.ts';
import { readStatus } from '../status.ts';
import { notifyProblem, topicOf } from './notices.ts';
import { inTurn } from './reconcile.ts';
import { handleRequest } from './requests.ts';
import { t } from './text.ts';

/** Shortcuts and notifications. A failed save has raised its own notification by the time it throws. */

async function toggle(tab: chrome.tabs.Tab | undefined): Promise<void> {
  const { state, isStarting, subject } = await inTurn(readStatus);
  if (state === 'recording' || isStarting) {
    await handleRequest({ type: 'STOP_RECORDING' });
    return;
  }
  const source = state === 'interrupted' ? subject?.source : 'tab';
  await handleRequest({ type: 'START_RECORDING', source, tabId: tab?.id });
}

export function onShortcut(command: string, tab?: chrome.tabs.Tab): void {
  if (command === 'save') handleRequest({ type: 'SAVE_ARCHIVE' }).catch(console.warn);
  else
    toggle(tab).catch((error: unknown) => notifyProblem(t('noticeStartFailed'), messageOf(error)));
}

export function onNotificationButton(notificationId: string): void {
  const topic = topicOf(notificationId);
  if (topic.kind === 'saved') chrome.downloads.show(topic.downloadId);
  if (topic.kind === 'waiting') {
    handleRequest({ type: 'DOWNLOAD_REPORT', reportId: topic.reportId }).catch(console.warn);
  }
}

export function onNotificationClick(notificationId: string): void {
  const topic = topicOf(notificationId);
  if (topic.kind !== 'problem') void chrome.tabs.create({ url: `reports.html#${topic.reportId}` });
}
