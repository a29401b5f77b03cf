import { DROP_NOTES } from '../../page-protocol.ts';
import { Allowance } from '../allowance.ts';
import { send } from '../bridge.ts';

const LAST_LINE_DELAY_MS = 100;
const { setTimeout } = window;

/**
 * Sends what `describe` gives. In a flood it is not even called, which spares the page the work,
 * except for the flood's last line: that one is the nearest to the bug.
 */
export function limitedSender(
  kind: keyof typeof DROP_NOTES,
  burst: number,
  perSecond: number,
): (describe: () => unknown) => void {
  const allowance = new Allowance(burst, perSecond);
  let last: (() => unknown) | undefined;
  let isSending = false;

  function sendNow(describe: () => unknown): void {
    // Describing a proxy runs its traps, and they may log.
    if (isSending) return;
    isSending = true;
    try {
      send(kind, describe());
    } catch {
      // As when the stack is nearly full. The page's own call must go on.
    } finally {
      isSending = false;
    }
  }

  function endFlood(): void {
    send('notes', DROP_NOTES[kind]);
    if (last) sendNow(last);
    last = undefined;
  }

  return (describe) => {
    if (!last && allowance.take(1)) return sendNow(describe);
    if (!last) setTimeout(endFlood, LAST_LINE_DELAY_MS);
    last = describe;
  };
}
