import CRC32 from 'crc-32';
import JSZip from 'jszip';
import { messageOf } from '../errors.ts';

const MB = 1024 * 1024;
/** Ten minutes of the smoothest video are well under half of this. */
export const MAX_ZIP_BYTES = 1024 * MB;
/** How much larger than the zip its unpacked files may be. Only the logs shrink when zipped. */
export const MAX_GROWTH_BYTES = 256 * MB;

declare module 'jszip' {
  interface JSZipObject {
    /** Documented, but missing from the library's types. */
    internalStream(type: 'uint8array'): JSZip.JSZipStreamHelper<Uint8Array<ArrayBuffer>>;
    /** The library's own check unpacks every file with no limit, so the checksum is read here. */
    _data: { crc32?: number };
  }
}

export interface Unzipped {
  /** With forward slashes, and without the resource forks that macOS adds. */
  paths: string[];
  read(path: string, type?: string): Promise<Blob | undefined>;
}

async function load(zip: Blob): Promise<JSZip> {
  if (zip.size === 0) throw new Error('The file is empty.');
  if (zip.size > MAX_ZIP_BYTES) {
    throw new Error(
      `The file is too large: ${Math.ceil(zip.size / MB)} MB, and the limit is ${MAX_ZIP_BYTES / MB} MB.`,
    );
  }
  if ((await zip.slice(0, 2).text()) !== 'PK') throw new Error('The file is not a zip.');
  try {
    return await JSZip.loadAsync(await zip.arrayBuffer());
  } catch (cause) {
    const message = /encrypted/i.test(messageOf(cause))
      ? 'The zip is protected by a password. Unzip it, and zip it again without one.'
      : 'The zip is truncated or damaged. It may not have been downloaded or copied whole.';
    throw new Error(message, { cause });
  }
}

/**
 * Unpacks files on demand, and counts their real bytes: the sizes that a zip declares can lie.
 * Of a damaged file it gives what it could unpack.
 */
export async function unzip(zip: Blob, onDamage: (what: string) => void): Promise<Unzipped> {
  const entries = new Map(
    Object.values((await load(zip)).files)
      .map((entry) => [entry.name.replaceAll('\\', '/'), entry] as const)
      .filter(([path, entry]) => !entry.dir && !path.split('/').includes('__MACOSX')),
  );
  let allowedBytes = zip.size + MAX_GROWTH_BYTES;

  const inflate = (entry: JSZip.JSZipObject, type?: string): Promise<Blob> =>
    new Promise((resolve, reject) => {
      const chunks: Uint8Array<ArrayBuffer>[] = [];
      const finish = (): void => {
        const checksum = chunks.reduce((crc, chunk) => CRC32.buf(chunk, crc), 0);
        if (checksum !== (entry._data.crc32 ?? 0)) {
          onDamage(`${entry.name} is damaged: its checksum does not match.`);
        }
        resolve(new Blob(chunks, { type }));
      };
      const stream = entry.internalStream('uint8array');
      stream.on('data', (chunk) => {
        allowedBytes -= chunk.length;
        if (allowedBytes >= 0) return void chunks.push(chunk);
        stream.pause();
        const limit = `more than ${MAX_GROWTH_BYTES / MB} MB beyond its own size`;
        reject(new Error(`The zip is too large: it unpacks to ${limit}.`));
      });
      stream.on('error', finish).on('end', finish).resume();
    });

  return {
    paths: [...entries.keys()],
    read: async (path, type) => {
      const entry = entries.get(path);
      return entry && inflate(entry, type);
    },
  };
}
