import type { VNode } from 'preact';
import { isTrimmed } from '../../../persistence/archive/review.ts';
import { clamp } from '../../viewer/format.ts';
import { t } from '../text.ts';
import type { Draft } from './draft.ts';
import { NumberField } from './number-field.tsx';

const MIN_LENGTH_MS = 100;

export function Trim({ opened: { player, contents }, review, change }: Draft): VNode | null {
  const { video } = contents.meta;
  if (!video) return null;
  const { trim } = review;
  const ends = [
    ['startMs', 'reviewTrimStart', 'reviewStartHere', 0, Math.max(0, trim.endMs - MIN_LENGTH_MS)],
    ['endMs', 'reviewTrimEnd', 'reviewEndHere', trim.startMs + MIN_LENGTH_MS, video.durationMs],
  ] as const;

  return (
    <fieldset>
      <legend>{t('reviewTrim')}</legend>
      <div class="columns">
        {ends.map(([end, label, hereLabel, minMs, maxMs]) => {
          const moveTo = (wantedMs: number): void => {
            const atMs = clamp(Math.round(wantedMs), minMs, maxMs);
            change({ trim: { ...trim, [end]: atMs } });
            player.set({ view: player.views[0], timeMs: player.originMs + atMs, isPlaying: false });
          };
          return (
            <div key={end} class="stack-of-controls">
              <NumberField
                label={t(label)}
                value={trim[end] / 1000}
                onChange={(seconds) => moveTo(seconds * 1000)}
              />
              <button
                type="button"
                class="button"
                onClick={() => moveTo(player.state.timeMs - player.originMs)}
              >
                {t(hereLabel)}
              </button>
            </div>
          );
        })}
      </div>
      {isTrimmed(review, contents.meta) && (
        <label class="check">
          <input
            type="checkbox"
            checked={review.keepsTrimmedRows}
            onChange={(event) => change({ keepsTrimmedRows: event.currentTarget.checked })}
          />
          {t('reviewKeepTrimmedRows')}
        </label>
      )}
    </fieldset>
  );
}
