/** Two parts of JSZip that its types leave out. */

declare module 'jszip/lib/compressions.js' {
  export const DEFLATE: unknown;
}

declare module 'jszip/lib/compressedObject.js' {
  /** `JSZip.file` takes one wherever its types ask for a buffer. */
  const CompressedObject: new (
    compressedSize: number,
    uncompressedSize: number,
    crc32: number,
    compression: unknown,
    data: Uint8Array,
  ) => ArrayBuffer;
  export default CompressedObject;
}
