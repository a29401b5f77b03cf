import type { VNode } from 'preact';
import { formatOffset } from '../../persistence/archive/summary.ts';
import { IconButton } from '../ui/icon.tsx';
import { useKeys, usePlayer } from './hooks.ts';
import { type Player, SPEEDS } from './player.ts';
import { t } from './text.ts';

const JUMP_MS = 5000;

const KEY_HELP = [
  [['Space'], 'viewerKeyPlay'],
  [['←', '→'], 'viewerKeyJump'],
  [[',', '.'], 'viewerKeyFrame'],
  [['<', '>'], 'viewerKeySpeed'],
  [['↑', '↓'], 'viewerKeyRow'],
  [['E'], 'viewerKeyError'],
  [['V'], 'viewerKeyView'],
  [['/'], 'viewerKeySearch'],
  [['Esc'], 'viewerKeyClose'],
] as const;

const KeyHelp = (): VNode => (
  <div id="keys" class="keys" popover="auto">
    <h2>{t('viewerKeys')}</h2>
    <dl class="facts">
      {KEY_HELP.map(([keys, meaning]) => (
        <div key={meaning}>
          <dt>
            {keys.map((key) => (
              <kbd key={key}>{key}</kbd>
            ))}
          </dt>
          <dd>{t(meaning)}</dd>
        </div>
      ))}
    </dl>
  </div>
);

function Clock({ player }: { player: Player }): VNode {
  const now = usePlayer(player, ({ timeMs }) => formatOffset(timeMs - player.originMs));
  const end = usePlayer(player, ({ view }) => formatOffset(view.endMs - player.originMs));
  return (
    <span class="clock">
      <span class="now">{now}</span> <span class="muted">/ {end}</span>
    </span>
  );
}

export function Controls({
  player,
  onFullscreen,
}: {
  player: Player;
  onFullscreen(): void;
}): VNode {
  const isPlaying = usePlayer(player, (state) => state.isPlaying);
  const speed = usePlayer(player, (state) => state.speed);
  const isMuted = usePlayer(player, (state) => state.isMuted);
  const hasSound = usePlayer(player, ({ view }) => view.kind === 'video' && view.video.hasAudio);
  useKeys({
    ' ': () => player.toggle(),
    arrowleft: () => player.skip(-JUMP_MS),
    arrowright: () => player.skip(JUMP_MS),
    ',': () => player.stepFrame(-1),
    '.': () => player.stepFrame(1),
    '<': () => player.stepSpeed(-1),
    '>': () => player.stepSpeed(1),
    v: () => player.switchVideoAndReplay(),
  });

  return (
    <div class="controls">
      <IconButton
        class="icon-button play"
        icon={isPlaying ? 'pause' : 'play'}
        label={t(isPlaying ? 'viewerPause' : 'viewerPlay')}
        onClick={() => player.toggle()}
      />
      <IconButton
        icon="frameBack"
        label={t('viewerFrameBack')}
        onClick={() => player.stepFrame(-1)}
      />
      <IconButton
        icon="frameForward"
        label={t('viewerFrameForward')}
        onClick={() => player.stepFrame(1)}
      />
      <Clock player={player} />
      <select
        aria-label={t('viewerSpeed')}
        value={speed}
        onChange={(event) => player.set({ speed: Number(event.currentTarget.value) })}
      >
        {SPEEDS.map((option) => (
          <option key={option} value={option}>
            {option}×
          </option>
        ))}
      </select>
      {hasSound && (
        <IconButton
          icon={isMuted ? 'muted' : 'sound'}
          label={t('viewerMute')}
          aria-pressed={isMuted}
          onClick={() => player.set({ isMuted: !isMuted })}
        />
      )}
      <IconButton icon="keyboard" label={t('viewerKeys')} popovertarget="keys" />
      <IconButton icon="fullscreen" label={t('viewerFullscreen')} onClick={onFullscreen} />
      <KeyHelp />
    </div>
  );
}
