import * as v from 'valibot';
import { type FromFrame, HISTORY_PORT, ITEM_KINDS, type ToFrame } from '../../page-protocol.ts';
import { injectObservers } from './injection.ts';
import { toBatches } from './items.ts';
import { currentScope, type Scope } from './scope.ts';
import { writerFor } from './writer.ts';

/** The last time that `Date` can print with a four-digit year. */
const MAX_TIME_MS = Date.UTC(9999, 0);

const FromFrameSchema: v.GenericSchema<FromFrame> = v.variant('type', [
  v.object({ type: v.literal('hello') }),
  v.object({ type: v.literal('flushed') }),
  v.object({
    type: v.literal('delivery'),
    id: v.pipe(v.string(), v.regex(/^[\w-]{1,40}$/)),
    items: v.array(
      v.object({
        kind: v.picklist(ITEM_KINDS),
        timeMs: v.pipe(v.number(), v.minValue(0), v.maxValue(MAX_TIME_MS)),
        url: v.string(),
        json: v.string(),
      }),
    ),
  }),
]);

/** The frames with an open port. One without has nothing waiting. */
const frames = new Set<Frame>();

/** The worker's end of one frame's relay. */
class Frame {
  private readonly flushWaiters: (() => void)[] = [];
  /** As it was at the connection, so that a tab's last words count as it goes out of view. */
  private readonly admission: Promise<Scope | undefined>;
  private isOpen = true;
  private hasFailed = false;

  constructor(
    private readonly port: chrome.runtime.Port,
    private readonly sender: chrome.runtime.MessageSender,
  ) {
    frames.add(this);
    this.admission = currentScope().then((scope) => this.admit(scope));
    port.onMessage.addListener((message) => void this.receive(message));
    port.onDisconnect.addListener(() => {
      // Chrome reports a page's move to the back/forward cache as an error.
      void chrome.runtime.lastError;
      this.forget();
    });
  }

  flush(): Promise<void> {
    this.post({ type: 'flush' });
    return new Promise((resolve) => this.flushWaiters.push(resolve));
  }

  private get isTop(): boolean {
    return this.sender.frameId === 0;
  }

  private admit(scope: Scope | undefined): Scope | undefined {
    const { tab, url, origin } = this.sender;
    const isObserved = tab?.id !== undefined && scope?.tabUrls.has(tab.id);
    if (isObserved && ![url, origin, tab.url].some((u) => scope?.isBlocked(u))) return scope;
    this.post({ type: 'stop' });
    this.forget();
    return undefined;
  }

  private async receive(input: unknown): Promise<void> {
    const [scope, latest] = await Promise.all([this.admission, currentScope()]);
    const isCurrent = scope && scope.recordingId === latest?.recordingId;
    const { success, output: message } = v.safeParse(FromFrameSchema, input);
    if (!success || this.hasFailed) return;
    if (message.type === 'flushed') this.flushWaiters.shift()?.();
    else if (!isCurrent) this.post({ type: 'stop' });
    else if (message.type === 'hello') await this.welcome(scope);
    else await this.store(message, scope);
  }

  private async welcome({ settings }: Scope): Promise<void> {
    // The top frame's replay takes in the frames of its own origin.
    const keepReplay = settings.keepReplay && this.isTop;
    await injectObservers(this.sender, { keepConsole: settings.keepConsole, keepReplay });
    this.post({ type: 'welcome', options: { maskSelectors: settings.maskSelectors, keepReplay } });
  }

  private async store(
    { id, items }: FromFrame & { type: 'delivery' },
    scope: Scope,
  ): Promise<void> {
    const batches = toBatches(items, scope, this.isTop ? this.sender.tab?.id : undefined).map(
      (batch, index) => ({ ...batch, deliveryId: `${id}/${index}` }),
    );
    if (await writerFor(scope).deliver(batches)) return this.post({ type: 'stored', id });
    // The relay will connect again, and send all that it holds in its order.
    this.hasFailed = true;
    this.port.disconnect();
    this.forget();
  }

  private post(message: ToFrame): void {
    if (this.isOpen) this.port.postMessage(message);
  }

  private forget(): void {
    this.isOpen = false;
    frames.delete(this);
    for (const resolve of this.flushWaiters.splice(0)) resolve();
  }
}

export function listenForFrames(): void {
  chrome.runtime.onConnect.addListener((port) => {
    if (port.name === HISTORY_PORT && port.sender) new Frame(port, port.sender);
  });
}

/** Resolves once every frame has handed over what it held. A frozen one never does. */
export async function flushFrames(): Promise<void> {
  await Promise.all([...frames].map((frame) => frame.flush()));
}
