import CRC32 from 'crc-32';
import CompressedObject from 'jszip/lib/compressedObject.js';
import { DEFLATE } from 'jszip/lib/compressions.js';

/**
 * Gives JSZip a file that is deflated already, which it takes as it takes one from another zip. Its
 * own deflate is in JavaScript, and would be most of a save.
 */
export async function deflate(text: string): Promise<ArrayBuffer> {
  const bytes = new TextEncoder().encode(text);
  const stream = new Response(bytes).body?.pipeThrough(new CompressionStream('deflate-raw'));
  const deflated = new Uint8Array(await new Response(stream).arrayBuffer());
  return new CompressedObject(deflated.length, bytes.length, CRC32.buf(bytes), DEFLATE, deflated);
}
