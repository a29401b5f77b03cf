import {
  type FromFrame,
  HISTORY_PORT,
  type Item,
  type PageOptions,
  type ToFrame,
} from '../../page-protocol.ts';

/** With the worker's own delay, this is how much history a death can cost. */
const BATCH_MS = 300;
const FIRST_RETRY_MS = 100;
const LAST_RETRY_MS = 10_000;
/** Past this many unacknowledged deliveries, even urgent items wait for the next batch. */
const MAX_URGENT_DELIVERIES = 30;

interface Listeners {
  onWelcome(options: PageOptions): void;
  onStop(): void;
}

/**
 * Carries items to the worker, in order, and holds each until it is on disk. The port closes
 * whenever the worker sleeps, and is opened again only when there is something to say.
 */
export class Outbox {
  private port?: chrome.runtime.Port;
  private waiting: Item[] = [];
  private readonly unacknowledged = new Map<string, Item[]>();
  private readonly idPrefix = Math.random().toString(36).slice(2);
  private deliveryCount = 0;
  private timer?: ReturnType<typeof setTimeout>;
  private retryMs = FIRST_RETRY_MS;
  private isWelcome = false;
  private isClosed = false;
  /** The characters held, by kind. */
  readonly held = new Map<Item['kind'], number>();

  constructor(private readonly listeners: Listeners) {}

  /** An urgent item leaves before the page's next statement, which may be an `alert()`. */
  add(item: Item, isUrgent: boolean): void {
    this.waiting.push(item);
    this.count([item], 1);
    if (!this.timer || (isUrgent && this.unacknowledged.size < MAX_URGENT_DELIVERIES)) this.flush();
  }

  flush(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    if (this.waiting.length === 0) return;
    const id = `${this.idPrefix}-${this.deliveryCount++}`;
    const items = this.waiting;
    this.waiting = [];
    this.unacknowledged.set(id, items);
    this.timer = setTimeout(() => this.flush(), BATCH_MS);
    if (this.port) this.post({ type: 'delivery', id, items });
    else this.connect();
  }

  connect(): void {
    if (this.port || this.isClosed || !chrome.runtime?.id) return;
    this.port = chrome.runtime.connect({ name: HISTORY_PORT });
    this.port.onMessage.addListener((message: ToFrame) => this.receive(message));
    this.port.onDisconnect.addListener(() => {
      // Reading it keeps "Unchecked runtime.lastError" out of the page's console.
      void chrome.runtime?.lastError;
      this.port = undefined;
      if (this.unacknowledged.size === 0 && this.isWelcome) return;
      setTimeout(() => this.connect(), this.retryMs);
      this.retryMs = Math.min(2 * this.retryMs, LAST_RETRY_MS);
    });
    if (!this.isWelcome) this.post({ type: 'hello' });
    for (const [id, items] of this.unacknowledged) this.post({ type: 'delivery', id, items });
  }

  close(): void {
    this.flush();
    this.isClosed = true;
    if (chrome.runtime?.id) this.port?.disconnect();
    this.port = undefined;
    this.unacknowledged.clear();
  }

  private post(message: FromFrame): void {
    if (chrome.runtime?.id) this.port?.postMessage(message);
  }

  private count(items: Item[], sign: 1 | -1): void {
    for (const { kind, json, url } of items) {
      this.held.set(kind, (this.held.get(kind) ?? 0) + sign * (json.length + url.length));
    }
  }

  private receive(message: ToFrame): void {
    switch (message.type) {
      case 'welcome':
        this.isWelcome = true;
        this.listeners.onWelcome(message.options);
        break;
      case 'stored':
        this.count(this.unacknowledged.get(message.id) ?? [], -1);
        this.unacknowledged.delete(message.id);
        this.retryMs = FIRST_RETRY_MS;
        break;
      case 'flush':
        this.flush();
        this.post({ type: 'flushed' });
        break;
      case 'stop':
        this.listeners.onStop();
    }
  }
}
