/**
 * The bytes of a segment: one record after another, each a head and a body. A WebM muxer holds
 * frames back, while these can be stored as they come, and read up to any byte that a death left.
 */

/** Main profile, level 4.0 (1080p at 30 frames a second), 8 bits. */
export const AV1_CODEC = 'av01.0.08M.08';

/** A kind is stored as its place in this list. The body of a `…Config` is JSON. */
const KINDS = ['videoConfig', 'keyFrame', 'deltaFrame', 'audioConfig', 'audio'] as const;
const OFFSET_AT = 1;
const SIZE_AT = 5;
const HEAD_BYTES = 9;

export interface PacketRecord {
  kind: (typeof KINDS)[number];
  /** From the segment's start. Sound can begin a little before it. */
  offsetMs: number;
  body: Uint8Array<ArrayBuffer>;
}

export function writeRecords(records: PacketRecord[]): Blob {
  const parts = records.flatMap(({ kind, offsetMs, body }) => {
    const head = new DataView(new ArrayBuffer(HEAD_BYTES));
    head.setUint8(0, KINDS.indexOf(kind));
    head.setInt32(OFFSET_AT, offsetMs);
    head.setUint32(SIZE_AT, body.length);
    return [head, body];
  });
  return new Blob(parts);
}

/** Stops at the first record that is torn or makes no sense. */
export function* readRecords(bytes: ArrayBuffer): Generator<PacketRecord> {
  for (let at = 0; at + HEAD_BYTES <= bytes.byteLength;) {
    const head = new DataView(bytes, at, HEAD_BYTES);
    const kind = KINDS[head.getUint8(0)];
    const size = head.getUint32(SIZE_AT);
    at += HEAD_BYTES + size;
    if (!kind || size === 0 || at > bytes.byteLength) return;
    yield {
      kind,
      offsetMs: head.getInt32(OFFSET_AT),
      body: new Uint8Array(bytes, at - size, size),
    };
  }
}

export function encodeConfig(
  config: VideoDecoderConfig | AudioDecoderConfig,
): PacketRecord['body'] {
  const description = config.description && [...new Uint8Array(config.description as ArrayBuffer)];
  return new TextEncoder().encode(JSON.stringify({ ...config, description }));
}

export function decodeConfig<Config>(body: PacketRecord['body']): Config {
  const { description, ...config } = JSON.parse(new TextDecoder().decode(body));
  return { ...config, description: description && Uint8Array.from(description) };
}
