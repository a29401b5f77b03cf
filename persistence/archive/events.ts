import * as v from 'valibot';
import { IsoTimeSchema } from './meta.ts';

const common = {
  time: IsoTimeSchema,
  /** The line as a person reads it, such as `Click button "Pay now"`. */
  text: v.string(),
  /** The frame in which it happened. */
  url: v.string(),
};

export const StepSchema = v.object({
  kind: v.literal('step'),
  ...common,
  action: v.picklist(['click', 'type', 'choose', 'submit', 'key', 'navigate']),
  /** ` >>> ` crosses into a shadow root. A navigation has none. */
  selector: v.optional(v.string()),
});

export const ConsoleLineSchema = v.object({
  kind: v.literal('console'),
  ...common,
  level: v.picklist(['debug', 'log', 'info', 'warn', 'error']),
  stack: v.optional(v.string()),
});

export const PageErrorSchema = v.object({
  kind: v.literal('error'),
  ...common,
  source: v.picklist(['uncaught', 'rejection', 'resource', 'csp']),
  stack: v.optional(v.string()),
});

export const PageEventSchema = v.variant('kind', [StepSchema, ConsoleLineSchema, PageErrorSchema]);

/** One element of `logs/events.json`, which is an array in order of time. */
export type PageEvent = v.InferOutput<typeof PageEventSchema>;

/** An event as the ring holds it. The fraction of `timeMs` keeps the order within a millisecond. */
export const StoredEventSchema = v.variant('kind', [
  v.object({ ...v.omit(StepSchema, ['time']).entries, timeMs: v.number() }),
  v.object({ ...v.omit(ConsoleLineSchema, ['time']).entries, timeMs: v.number() }),
  v.object({ ...v.omit(PageErrorSchema, ['time']).entries, timeMs: v.number() }),
]);

export type StoredEvent = v.InferOutput<typeof StoredEventSchema>;

export const isError = (event: PageEvent): boolean =>
  event.kind === 'error' || (event.kind === 'console' && event.level === 'error');
