import { vi } from 'vitest';

/** Stands in for Chrome's track and encoder. A frame's pixels are a word, and so is its packet. */
export function fakeMedia(encodeMs: () => number) {
  const readers = new Set<ReadableStreamDefaultController>();

  class VideoFrame {
    displayWidth = 2;
    displayHeight = 2;
    colorSpace = { toJSON: () => ({}) };
    constructor(source, { timestamp = 0 } = {}) {
      if (source.isClosed) throw new Error('The frame is closed.');
      Object.assign(this, { picture: source.picture ?? 'black', timestamp });
    }
    close() {
      this.isClosed = true;
    }
  }

  class VideoEncoder {
    queue = Promise.resolve();
    constructor(readonly callbacks) {}
    configure() {}
    close() {}
    flush = () => this.inOrder(0, () => {});
    encode({ picture, timestamp }, { keyFrame }) {
      const bytes = Buffer.from(picture);
      const chunk = {
        type: keyFrame ? 'key' : 'delta',
        timestamp,
        byteLength: bytes.length,
        copyTo: (into) => into.set(bytes),
      };
      this.inOrder(encodeMs(), () => this.callbacks.output(chunk, { decoderConfig: {} }));
    }
    inOrder(ms, work) {
      this.queue = this.queue.then(() => new Promise((done) => setTimeout(done, ms))).then(work);
      return this.queue;
    }
  }

  class MediaStreamTrackProcessor {
    readable = new ReadableStream({
      start: (controller) => {
        this.controller = controller;
        readers.add(controller);
      },
      cancel: () => readers.delete(this.controller),
    });
  }

  for (const fake of [VideoFrame, VideoEncoder, MediaStreamTrackProcessor])
    vi.stubGlobal(fake.name, fake);
  const track = Object.assign(new EventTarget(), { stop() {}, stats: { discardedFrames: 0 } });
  return {
    stream: { getTracks: () => [track], getVideoTracks: () => [track], getAudioTracks: () => [] },
    show(picture) {
      for (const reader of readers) reader.enqueue(new VideoFrame({ picture }));
    },
  };
}
