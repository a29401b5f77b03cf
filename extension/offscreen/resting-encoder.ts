import { Av1Encoder, type Encoded, type Rates } from './av1.ts';
import { fingerprint } from './fingerprint.ts';

/** About a segment of a still page: its keyframe, and a repeat every 2 s. */
const PACKETS_TO_REST = 5;
/** A save, or a repaint that changes nothing, brings a frame between those repeats. */
const PACKETS_IN_STOCK = 12;

/** A keyframe and all that followed it, while they show one picture. */
interface Still {
  picture: string;
  packets: Encoded[];
}

/**
 * An open encoder holds over 50 MB, and a page is still for most of a day. So once a whole segment
 * has shown one picture, the encoder is closed, and that segment's packets are given again in order.
 *
 *     encoding ── a keyframe is due, after a still segment ──► resting
 *         ▲── the picture changes, or the packets run out ───────┘
 *
 * It takes one frame at a time.
 */
export class RestingEncoder {
  private encoder?: Av1Encoder;
  private still?: Still;
  /** What is left to give of the still packets. There is none unless it rests. */
  private repeats: Encoded[] = [];
  private isClosed = false;

  constructor(private readonly rates: Rates) {}

  async encode(frame: VideoFrame, wantsKeyframe: boolean): Promise<Encoded> {
    // A moving page is read twice a segment. A frame that cannot be read counts as a change.
    const picture =
      wantsKeyframe || this.still ? await fingerprint(frame).catch(() => undefined) : undefined;
    if (this.isClosed) throw new Error('The encoder was closed.');
    if (picture !== this.still?.picture) this.still = undefined;
    if (wantsKeyframe && this.still && this.still.packets.length >= PACKETS_TO_REST)
      await this.rest(this.still, frame);
    const repeat = this.still && this.repeats.shift();
    if (repeat) return repeat;

    this.repeats = [];
    this.encoder ??= new Av1Encoder(this.rates);
    const packet = await this.encoder.encode(frame, wantsKeyframe);
    if (picture && packet.chunk.type === 'key') this.still = { picture, packets: [] };
    this.still?.packets.push(packet);
    return packet;
  }

  close(): void {
    this.isClosed = true;
    this.encoder?.close();
  }

  private async rest({ packets }: Still, frame: VideoFrame): Promise<void> {
    while (this.encoder && packets.length < PACKETS_IN_STOCK)
      packets.push(await this.encoder.encode(frame, false));
    this.encoder?.close();
    this.encoder = undefined;
    this.repeats = [...packets];
  }
}
