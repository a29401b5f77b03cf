import type { Footage } from './schema.ts';

const PROBE_BYTES = 16_384;

/** An unsealed segment is made of a file a slice, so the slices before a missing one still play. */
async function readablePart(blob: Blob): Promise<Blob> {
  for (let offset = 0; offset < blob.size; offset += PROBE_BYTES) {
    try {
      await blob.slice(offset, offset + PROBE_BYTES).arrayBuffer();
    } catch {
      return offset === 0 ? new Blob() : blob.slice(0, offset);
    }
  }
  return blob;
}

/** Cuts each segment where it can no longer be read. Gives nothing where all are whole. */
export async function salvage(segments: Footage[]): Promise<Footage[] | undefined> {
  const salvaged = await Promise.all(
    segments.map(async (segment) => ({ ...segment, blob: await readablePart(segment.blob) })),
  );
  return salvaged.some(({ blob }, index) => blob !== segments[index]?.blob) ? salvaged : undefined;
}
