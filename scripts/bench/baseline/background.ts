import JSZip from 'jszip';

async function start(): Promise<object> {
  const [tab] = await chrome.tabs.query({ active: true, lastFocusedWindow: true });
  const streamId = await chrome.tabCapture.getMediaStreamId({ targetTabId: tab?.id });
  await chrome.offscreen.createDocument({
    url: 'offscreen.html',
    reasons: ['USER_MEDIA'],
    justification: 'Records.',
  });
  const { floor } = await chrome.storage.local.get('floor');
  return chrome.runtime.sendMessage({ type: 'record', streamId, floor });
}

async function save(): Promise<object> {
  const segments: string[] = await chrome.runtime.sendMessage({ type: 'collect' });
  const zip = new JSZip();
  for (const [index, base64] of segments.entries())
    zip.file(`video/${index}.webm`, base64, { base64: true });
  const base64 = await zip.generateAsync({ type: 'base64', compression: 'DEFLATE' });
  const filename = `usual_${Date.now()}.zip`;
  await chrome.downloads.download({ url: `data:application/zip;base64,${base64}`, filename });
  return { filename };
}

const HANDLERS: Record<string, () => Promise<object>> = {
  START_RECORDING: start,
  SAVE_ARCHIVE: save,
};

chrome.runtime.onMessage.addListener(({ type }, _sender, respond) => {
  HANDLERS[type]?.().then((result) => respond({ success: true, ...result }));
  return type in HANDLERS;
});
