import { messageOf } from '../../persistence/errors.ts';
import type { PageInfo } from '../../persistence/ring/schema.ts';
import { loadSettings } from '../load-settings.ts';
import { QUALITIES } from '../qualities.ts';
import type { CaptureOptions } from '../recorder-protocol.ts';
import { showsBlockedSite } from '../tabs.ts';
import { frameSizeFor } from './frame-size.ts';
import { t } from './text.ts';

function explainRefusal(error: unknown, { url = '' }: chrome.tabs.Tab): string {
  const message = messageOf(error);
  if (message.includes('active stream')) return t('errorTabBusy');
  if (!message.includes('not been invoked')) return t('errorCaptureRefused', message);
  return /^(https?|file|about):/.test(url) ? t('errorNoGrant') : t('errorBrowserPage');
}

/** For a tab, or with none for the screen. Throws, naming the cause, where Chrome refuses the tab. */
export async function prepareCapture(
  tab: chrome.tabs.Tab | undefined,
  viewport: PageInfo['viewport'],
): Promise<CaptureOptions> {
  const { quality, tabAudio, blockedSites } = await loadSettings();
  const limit = QUALITIES[quality];
  // What the screen will show when the picker closes is not known, so it starts black to be safe.
  if (!tab) return { ...limit, hasAudio: false, isConcealed: blockedSites.length > 0 };

  const [streamId, isConcealed] = await Promise.all([
    chrome.tabCapture.getMediaStreamId({ targetTabId: tab.id }).catch((error: unknown) => {
      throw new Error(explainRefusal(error, tab));
    }),
    showsBlockedSite(tab.id, blockedSites),
  ]);
  const { width, height, devicePixelRatio } = viewport ?? { ...limit, devicePixelRatio: 1 };
  const pixels = { width: width * devicePixelRatio, height: height * devicePixelRatio };
  return { ...limit, ...frameSizeFor(pixels, limit), streamId, hasAudio: tabAudio, isConcealed };
}
