import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { Frame } from './frame.tsx';
import { usePlayer } from './hooks.ts';
import type { Player } from './player.ts';
import { t } from './text.ts';
import { attachVideo } from './video-medium.ts';
import { gapsOf, type ViewOf } from './views.ts';

interface Props<Kind> {
  player: Player;
  view: ViewOf<Kind>;
  onError(): void;
  children: ComponentChildren;
}

export function Video({ player, view, onError, children }: Props<'video'>): VNode {
  const ref = useRef<HTMLVideoElement>(null);
  const isInGap = usePlayer(player, ({ timeMs }) =>
    gapsOf(view).some(({ startMs, endMs }) => timeMs >= startMs && timeMs < endMs),
  );

  useLayoutEffect(() => {
    const video = ref.current;
    return video ? attachVideo(video, player, view) : undefined;
  }, [player, view]);

  return (
    <Frame size={view.video}>
      {/* biome-ignore lint/a11y/useMediaCaption: the list beside it is the transcript. */}
      <video
        ref={ref}
        src={view.url}
        preload="auto"
        onError={onError}
        onClick={() => player.toggle()}
      />
      {isInGap && <span class="badge warning in-gap">{t('viewerGap')}</span>}
      {children}
    </Frame>
  );
}

export function Screenshot({ view, onError, children }: Props<'screenshot'>): VNode {
  const [size, setSize] = useState({ width: 16, height: 9 });
  return (
    <Frame size={size}>
      <img
        src={view.url}
        alt={view.label}
        onError={onError}
        onLoad={({ currentTarget: image }) =>
          setSize({ width: image.naturalWidth, height: image.naturalHeight })
        }
      />
      {children}
    </Frame>
  );
}
