import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import { AV1_CODEC } from '../../persistence/ring/packets.ts';
import { Message } from './frame.tsx';
import { usePlayer } from './hooks.ts';
import { Screenshot, Video } from './pictures.tsx';
import type { Player } from './player.ts';
import { Replay } from './replay.tsx';
import { t } from './text.ts';
import type { View } from './views.ts';

interface Props {
  player: Player;
  /** Laid over the picture of a view. */
  overlay?(view: View): ComponentChildren;
}

/** Safari plays AV1 only where the hardware does. */
const lacksCodecOf = (view: View): boolean =>
  view.kind === 'video' &&
  view.video.codec === 'av1' &&
  !document.createElement('video').canPlayType(`video/webm; codecs=${AV1_CODEC}`);

/** Opened from inside a zip, `report.html` is unpacked alone, and the files beside it are missing. */
function Failure({ view }: { view: View }): VNode {
  return 'url' in view && !view.url.startsWith('blob:') ? (
    <Message title={t('viewerUnzipFirst')} hint={t('viewerUnzipFirstHint', view.url)} />
  ) : (
    <Message title={t('viewerUnreadable')} hint={t('viewerUnreadableHint')} />
  );
}

function Picture({ player, view, overlay }: Props & { view: View }): VNode {
  const [hasFailed, setHasFailed] = useState(false);
  if (lacksCodecOf(view)) return <Message title={t('viewerNoAv1')} hint={t('viewerNoAv1Hint')} />;
  if (hasFailed) return <Failure view={view} />;
  const shared = { player, onError: () => setHasFailed(true), children: overlay?.(view) };
  switch (view.kind) {
    case 'video':
      return <Video {...shared} view={view} />;
    case 'replay':
      return <Replay {...shared} view={view} />;
    case 'screenshot':
      return <Screenshot {...shared} view={view} />;
    case 'nothing':
      return <Message title={view.label} hint={t('viewerNothingHint')} />;
  }
}

export function Stage({ player, overlay }: Props): VNode {
  const shown = usePlayer(player, ({ view }) => view);
  return (
    <>
      <div class="stage-bar">
        <fieldset class="segments" aria-label={t('viewerViews')}>
          {player.views.map((view) => (
            <button
              key={view.label}
              type="button"
              aria-pressed={view === shown}
              onClick={() => player.set({ view })}
            >
              {view.label}
            </button>
          ))}
        </fieldset>
        {shown.kind === 'replay' && <span class="muted clip">{t('viewerReplayHint')}</span>}
      </div>
      <div class="stage">
        <Picture key={shown.label} player={player} view={shown} overlay={overlay} />
      </div>
    </>
  );
}
