import { Replayer } from '@rrweb/replay';
import type { eventWithTime } from '@rrweb/types';
import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { Frame } from './frame.tsx';
import { type Size, useSize } from './hooks.ts';
import type { Player } from './player.ts';
import type { ViewOf } from './views.ts';

/**
 * rrweb's sandbox stops scripts, but not requests. It is set inside this page, whose policy it
 * inherits: unlike the viewer's own, that lets no file load either.
 */
const HOST_PAGE = `<!doctype html>
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:">
<style>
  body { margin: 0; overflow: hidden; background: #fff }
  iframe { border: 0 }
  .replayer-mouse {
    position: absolute; width: 18px; height: 18px; margin: -11px; border: 2px solid #fff;
    border-radius: 50%; background: #5140d999; transition: left 50ms linear, top 50ms linear;
  }
  .replayer-mouse:not([style]) { display: none }
  .replayer-mouse.active { animation: click 300ms }
  @keyframes click { to { box-shadow: 0 0 0 18px #5140d933 } }
</style>`;

/** Chrome connects for a link's hint, and for a frame's address, before it asks any policy. */
function dropEarlyConnections(key: string, value: unknown): unknown {
  switch (key.toLowerCase()) {
    case 'rel':
      return /preconnect|prefetch|prerender/i.test(String(value)) ? undefined : value;
    case 'src':
      return String(value).startsWith('data:') ? value : undefined;
    case 'srcdoc':
      return undefined;
    default:
      return value;
  }
}

/** A copy in any case, as the replayer writes into the events that it is given. */
const inertCopy = (events: eventWithTime[]): eventWithTime[] =>
  JSON.parse(JSON.stringify(events, dropEarlyConnections));

interface Props {
  player: Player;
  view: ViewOf<'replay'>;
  onError(): void;
}

function startReplay(
  root: HTMLElement,
  { player, view, onError }: Props,
  onResize: (size: Size) => void,
): () => void {
  const replayer = new Replayer(inertCopy(view.events), {
    root,
    mouseTail: false,
    triggerFocus: false,
    showWarning: false,
  });
  replayer.on('resize', (size) => onResize(size as Size));
  // Only events before the offset are applied, and there is nothing to see before the snapshot.
  const snapshotMs = view.events[1]?.timestamp ?? view.startMs;
  const detach = player.attach({
    cue({ timeMs, isPlaying, speed }) {
      const offsetMs = Math.max(timeMs, snapshotMs) + 1 - view.startMs;
      try {
        replayer.setConfig({ speed });
        if (isPlaying) replayer.play(offsetMs);
        else replayer.pause(offsetMs);
      } catch {
        onError();
      }
    },
  });
  return () => {
    detach();
    replayer.destroy();
  };
}

export function Replay(props: Props): VNode {
  const boxRef = useRef<HTMLDivElement>(null);
  const stop = useRef<(() => void) | undefined>(undefined);
  const [size, setSize] = useState<Size>({ width: 1280, height: 720 });
  const scale = useSize(boxRef).width / size.width;
  useLayoutEffect(() => () => stop.current?.(), []);

  function start(host: HTMLIFrameElement): void {
    try {
      const root = host.contentDocument?.body;
      if (root) stop.current = startReplay(root, props, setSize);
    } catch {
      props.onError();
    }
  }

  return (
    <Frame size={size}>
      <div class="replay" ref={boxRef}>
        <iframe
          title={props.view.label}
          inert
          srcdoc={HOST_PAGE}
          style={{ width: `${size.width}px`, height: `${size.height}px`, scale: String(scale) }}
          onLoad={(event) => start(event.currentTarget)}
        />
      </div>
    </Frame>
  );
}
