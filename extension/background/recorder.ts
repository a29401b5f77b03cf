import { type Answer, unwrap } from '../protocol.ts';
import type { RecorderCommand, RecorderCommands, RecorderState } from '../recorder-protocol.ts';
import { within } from './deadline.ts';

/** The worker's handle on the offscreen document. */

const ANSWER_MS = 5000;
const BUILD_MS = 60_000;

export async function askRecorder<Name extends keyof RecorderCommands>(
  name: Name,
  ...args: Parameters<RecorderCommands[Name]>
): Promise<ReturnType<RecorderCommands[Name]>> {
  type Reply = Answer<{ value: ReturnType<RecorderCommands[Name]> }>;
  const command: RecorderCommand<Name> = { to: 'recorder', name, args };
  const reply = await chrome.runtime.sendMessage<typeof command, Reply | undefined>(command);
  return unwrap(reply ?? { success: false, error: 'The recorder is not running.' }).value;
}

/** Makes sure of a document that answers. */
export async function openRecorder(): Promise<void> {
  if (await chrome.offscreen.hasDocument()) await readRecorderState();
  if (await chrome.offscreen.hasDocument()) return;
  await chrome.offscreen.createDocument({
    url: 'offscreen.html',
    reasons: ['USER_MEDIA', 'DISPLAY_MEDIA', 'BLOBS'],
    justification: 'Records the tab or screen, and hands archives to the downloader.',
  });
}

/** For the commands that need no running capture. A hang in one must not hold up every later turn. */
export const askBuilder: typeof askRecorder = async (name, ...args) => {
  await openRecorder();
  return within(BUILD_MS, askRecorder(name, ...args));
};

export async function closeRecorder(): Promise<void> {
  if (await chrome.offscreen.hasDocument()) await chrome.offscreen.closeDocument();
}

/** A document that is closing, or hangs, is of no more use than none, and is cleared away. */
export async function readRecorderState(): Promise<RecorderState> {
  try {
    return await within(ANSWER_MS, askRecorder('getState'));
  } catch {
    await closeRecorder().catch(console.warn);
    return { phase: 'none' };
  }
}

/** Ends the capture with its last segment sealed, or without if the recorder cannot manage that. */
export async function stopRecorder(): Promise<void> {
  const { phase } = await readRecorderState();
  // Only closing the document takes the picker down.
  if (phase === 'opening') await closeRecorder();
  if (phase === 'running') await within(ANSWER_MS, askRecorder('stop')).catch(closeRecorder);
}
