import { vi } from 'vitest';

const FRAME_BYTES = 16;

/** Gives a segment's pictures. Like a real decoder, it needs the packet that a delta was made after. */
export function fakeDecode(packets) {
  const all = packets.map(({ data }) => JSON.parse(Buffer.from(data).toString()));
  return all.map(({ picture, after }, index) =>
    after === null || after === all[index - 1]?.id ? picture : 'garbled',
  );
}

/** Stands in for Chrome's track and encoder. A frame's pixels are a word. */
export function fakeMedia(encodeMs: () => number, pictureOnAsking?: string) {
  const readers = new Set<ReadableStreamDefaultController>();
  const openEncoders = new Set();
  let packetCount = 0;

  class VideoFrame {
    displayWidth = 2;
    displayHeight = 2;
    colorSpace = { toJSON: () => ({}) };
    constructor(source, { timestamp = 0 } = {}) {
      if (source.isClosed) throw new Error('The frame is closed.');
      Object.assign(this, { picture: source.picture ?? 'black', timestamp });
    }
    allocationSize = () => FRAME_BYTES;
    async copyTo(pixels) {
      Buffer.from(pixels).write(this.picture.padEnd(FRAME_BYTES));
    }
    close() {
      this.isClosed = true;
    }
  }

  class VideoEncoder {
    constructor(readonly callbacks) {
      openEncoders.add(this);
    }
    configure() {}
    close() {
      openEncoders.delete(this);
    }
    encode({ picture }, { keyFrame }) {
      const id = ++packetCount;
      const bytes = Buffer.from(
        JSON.stringify({ picture, id, after: keyFrame ? null : this.lastId }),
      );
      this.lastId = id;
      const chunk = {
        type: keyFrame ? 'key' : 'delta',
        byteLength: bytes.length,
        copyTo: (into) => into.set(bytes),
      };
      setTimeout(() => this.callbacks.output(chunk, { decoderConfig: {} }), encodeMs());
    }
  }

  function show(picture) {
    for (const reader of readers) reader.enqueue(new VideoFrame({ picture }));
  }

  class MediaStreamTrackProcessor {
    readable = new ReadableStream({
      start: (controller) => {
        this.controller = controller;
        readers.add(controller);
        if (readers.size > 1 && pictureOnAsking) show(pictureOnAsking);
      },
      cancel: () => readers.delete(this.controller),
    });
  }

  for (const fake of [VideoFrame, VideoEncoder, MediaStreamTrackProcessor])
    vi.stubGlobal(fake.name, fake);
  // The real one answers from another thread, which fake timers would outrun.
  vi.stubGlobal('crypto', { subtle: { digest: async (_, pixels) => pixels.slice() } });
  const track = Object.assign(new EventTarget(), { stop() {}, stats: { discardedFrames: 0 } });
  return {
    openEncoders,
    stream: { getTracks: () => [track], getVideoTracks: () => [track], getAudioTracks: () => [] },
    show,
  };
}
