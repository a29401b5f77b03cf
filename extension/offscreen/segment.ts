import { encodeConfig, type PacketRecord, writeRecords } from '../../persistence/ring/packets.ts';
import type { Span } from '../../persistence/ring/schema.ts';
import { type Packet, tickNowMs } from './packet.ts';

/** A death loses what came after the last slice. */
const SLICE_MS = 200;
/** A span ends this much after its last moment, so that a frame of that very moment is within it. */
const END_MARGIN_MS = 10;

export interface Part {
  blob: Blob;
  endMs: number;
}

/** Gathers the packets from one keyframe to the next, and cuts them into parts as they come. */
export class Segment {
  parts: Part[] = [];
  private readonly startMs = Date.now();
  private readonly startTickMs = tickNowMs();
  private readonly describedTracks = new Set<Packet['track']>();
  private records: PacketRecord[] = [];
  private sliceTimer?: ReturnType<typeof setTimeout>;
  private lastSliceTickMs = Number.NEGATIVE_INFINITY;
  private limitMs = Number.POSITIVE_INFINITY;
  private isCut = false;

  constructor(
    readonly segmentNumber: number,
    private readonly onPart: (segment: Segment) => void,
  ) {}

  get span(): Span {
    const endMs = Math.min(this.parts.at(-1)?.endMs ?? this.startMs, this.limitMs);
    return { segmentNumber: this.segmentNumber, startMs: this.startMs, endMs };
  }

  add({ track, chunk, tickMs, decoderConfig }: Packet): void {
    if (this.isCut) return;
    const offsetMs = tickMs - this.startTickMs;
    if (decoderConfig && !this.describedTracks.has(track)) {
      this.describedTracks.add(track);
      this.records.push({ kind: `${track}Config`, offsetMs, body: encodeConfig(decoderConfig) });
    }
    const body = new Uint8Array(chunk.byteLength);
    chunk.copyTo(body);
    this.records.push({ kind: track === 'audio' ? track : `${chunk.type}Frame`, offsetMs, body });

    if (!this.hasPicture) return;
    // A packet's time in the encoder counts towards its wait.
    const dueTickMs = Math.min(this.lastSliceTickMs, tickMs) + SLICE_MS;
    this.sliceTimer ??= setTimeout(
      () => {
        this.slice();
        this.onPart(this);
      },
      Math.max(0, dueTickMs - tickNowMs()),
    );
  }

  /** Takes in the last packets. The last frame then holds until now. */
  finish(): void {
    if (!this.isCut && this.hasPicture) this.slice();
  }

  /** Frames after `atMs` are not to be used. */
  endAt(atMs = this.endOfNowMs()): void {
    this.limitMs = Math.min(this.limitMs, atMs);
  }

  /** Like `endAt`, but also forgets every byte that could hold such a frame. */
  cutAt(atMs: number): void {
    this.isCut = true;
    clearTimeout(this.sliceTimer);
    this.parts = this.parts.filter(({ endMs }) => endMs <= atMs);
  }

  /** Sound alone is no footage, and must not take the ring from a stopped recording. */
  private get hasPicture(): boolean {
    return this.describedTracks.has('video');
  }

  /** By the clock as it stood at the start, so that a jump of the clock cannot stretch a segment. */
  private endOfNowMs(): number {
    return this.startMs + tickNowMs() - this.startTickMs + END_MARGIN_MS;
  }

  private slice(): void {
    clearTimeout(this.sliceTimer);
    this.sliceTimer = undefined;
    this.lastSliceTickMs = tickNowMs();
    this.parts.push({ blob: writeRecords(this.records), endMs: this.endOfNowMs() });
    this.records = [];
  }
}
