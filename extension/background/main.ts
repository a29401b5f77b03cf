import { holdsSettings } from '../load-settings.ts';
import { isFromExtension, toAnswer } from '../protocol.ts';
import { RECORDER_PORT, type RecorderSignal } from '../recorder-protocol.ts';
import { onNotificationButton, onNotificationClick, onShortcut } from './controls.ts';
import { listenForHistory } from './history/index.ts';
import { listenWhileLive, reconcile } from './reconcile.ts';
import { handleRequest } from './requests.ts';
import { onCaptureChange } from './wake-up-call.ts';
import { listenForInstall } from './welcome.ts';

// The event that woke the worker reaches only the listeners that this first pass adds.

declare function skipWaiting(): Promise<void>;

const onChange = (): void => void reconcile();

chrome.runtime.onMessage.addListener((message: unknown, sender, respond) => {
  if (!isFromExtension(sender)) return false;
  void toAnswer(() => handleRequest(message)).then(respond);
  return true;
});

chrome.runtime.onConnect.addListener((port) => {
  if (port.name !== RECORDER_PORT || !isFromExtension(port.sender ?? {})) return;
  port.onMessage.addListener((signal: RecorderSignal) => signal === 'changed' && onChange());
  port.onDisconnect.addListener(onChange);
});

chrome.commands.onCommand.addListener(onShortcut);
chrome.notifications.onButtonClicked.addListener(onNotificationButton);
chrome.notifications.onClicked.addListener(onNotificationClick);

chrome.runtime.onStartup.addListener(onChange);
chrome.alarms.onAlarm.addListener(onChange);
chrome.tabCapture.onStatusChanged.addListener(onCaptureChange);
chrome.tabCapture.onStatusChanged.addListener(onChange);
chrome.downloads.onChanged.addListener(({ state }) => state && onChange());
chrome.storage.onChanged.addListener((_changes, area) => holdsSettings(area) && onChange());

// The first lookup loads the strings for the whole process. Left to a page that closes in the
// middle of it, every string would stay empty.
chrome.i18n.getMessage('extensionDescription');

// A new version must not wait for the old one's worker, which cannot read what its recorder stores.
addEventListener('install', () => void skipWaiting());

listenForInstall();
listenForHistory();
// The reconcile takes these off again unless something is being recorded.
listenWhileLive(true);
onChange();
