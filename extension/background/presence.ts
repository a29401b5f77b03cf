import { loadSettings } from '../load-settings.ts';

/** Whether the screen is locked or the idle time has run out. It also arms the next idle event. */
export async function isUserAway(): Promise<boolean> {
  const idleSeconds = (await loadSettings()).idleMinutes * 60;
  if (idleSeconds === 0) return false;
  chrome.idle.setDetectionInterval(idleSeconds);
  return (await chrome.idle.queryState(idleSeconds)) !== 'active';
}
