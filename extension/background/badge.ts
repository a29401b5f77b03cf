import { t } from './text.ts';

const RED = '#d92638';
const GREY = '#5d5d6e';
const AMBER = '#b36b00';

interface Look {
  text: string;
  color: string;
  title: string;
}

/** With no `tabId` it shows on every tab that has no badge of its own. */
async function paint({ text, color, title }: Look, tabId?: number): Promise<void> {
  await Promise.all([
    chrome.action.setBadgeText({ text, tabId }),
    chrome.action.setBadgeBackgroundColor({ color, tabId }),
    chrome.action.setBadgeTextColor({ color: '#ffffff', tabId }),
    chrome.action.setTitle({ title, tabId }),
  ]);
}

/** Chrome clears a tab's badge at each navigation, so this is called again then. */
export async function showRecordingBadge(
  tabId: number | undefined,
  isConcealed: boolean,
): Promise<void> {
  const look = isConcealed
    ? { text: t('badgeConcealed'), color: GREY, title: t('badgeTitleConcealed') }
    : { text: t('badgeRecording'), color: RED, title: t('badgeTitleRecording') };
  if (tabId !== undefined) await chrome.storage.session.set({ badgedTabId: tabId });
  await paint(look, tabId);
}

export function showRestingBadge(alert: 'interrupted' | 'waiting' | undefined): Promise<void> {
  if (!alert) return paint({ text: '', color: AMBER, title: '' });
  const title = t(alert === 'interrupted' ? 'badgeTitleInterrupted' : 'badgeTitleWaiting');
  return paint({ text: '!', color: AMBER, title });
}

/** Lets the badge of all tabs show through again. A tab's colour cannot be unset, only matched. */
export async function clearTabBadge(): Promise<void> {
  const { badgedTabId: tabId } = await chrome.storage.session.get<{ badgedTabId?: number }>(
    'badgedTabId',
  );
  if (tabId === undefined) return;
  await Promise.allSettled([
    chrome.action.setBadgeText({ tabId }),
    chrome.action.setBadgeBackgroundColor({ color: AMBER, tabId }),
    chrome.action.setTitle({ title: '', tabId }),
  ]);
  await chrome.storage.session.remove('badgedTabId');
}
