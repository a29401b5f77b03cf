import type { TargetedPointerEvent, VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Cover } from '../../../persistence/archive/review.ts';
import { IconButton } from '../../ui/icon.tsx';
import { clamp, percent } from '../../viewer/format.ts';
import type { View } from '../../viewer/views.ts';
import type { Opened } from '../open.ts';
import { t } from '../text.ts';
import type { Draft } from './draft.ts';
import { NumberField } from './number-field.tsx';

/** Anything smaller was a click, and not a drag. */
const MIN_SIDE = 0.004;
const NEW_COVER: Cover = { x: 0.35, y: 0.4, width: 0.3, height: 0.2 };
const SIDES = [
  ['x', 'reviewCoverX'],
  ['y', 'reviewCoverY'],
  ['width', 'reviewCoverWidth'],
  ['height', 'reviewCoverHeight'],
] as const;

type Point = Pick<Cover, 'x' | 'y'>;
type LayerEvent = TargetedPointerEvent<HTMLDivElement>;

/** Covers are drawn on the video, or on the screenshot of a report that has none. */
export const coverableView = ({ contents, player }: Opened): View | undefined =>
  player.views.find(({ kind }) => kind === (contents.video ? 'video' : 'screenshot'));

function pointOf({ currentTarget, clientX, clientY }: LayerEvent): Point {
  const { left, top, width, height } = currentTarget.getBoundingClientRect();
  return { x: clamp((clientX - left) / width, 0, 1), y: clamp((clientY - top) / height, 0, 1) };
}

const between = (a: Point, b: Point): Cover => ({
  x: Math.min(a.x, b.x),
  y: Math.min(a.y, b.y),
  width: Math.abs(a.x - b.x),
  height: Math.abs(a.y - b.y),
});

export function CoverLayer({ review: { covers }, change }: Draft): VNode {
  const [drag, setDrag] = useState<{ from: Point; to: Point }>();
  function begin(event: LayerEvent): void {
    if (event.button !== 0) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    setDrag({ from: pointOf(event), to: pointOf(event) });
  }
  function end(event: LayerEvent): void {
    const cover = drag && between(drag.from, pointOf(event));
    if (cover && Math.min(cover.width, cover.height) >= MIN_SIDE)
      change({ covers: [...covers, cover] });
    setDrag(undefined);
  }

  return (
    <div
      class="cover-layer"
      onPointerDown={begin}
      onPointerMove={(event) => drag && setDrag({ ...drag, to: pointOf(event) })}
      onPointerUp={end}
      onPointerCancel={() => setDrag(undefined)}
    >
      {[...covers, ...(drag ? [between(drag.from, drag.to)] : [])].map(
        ({ x, y, width, height }, index) => (
          <span
            key={index}
            class="cover"
            style={{
              left: percent(x),
              top: percent(y),
              width: percent(width),
              height: percent(height),
            }}
          >
            {index + 1}
          </span>
        ),
      )}
    </div>
  );
}

/** The same covers as numbers, for fine changes and for the keyboard. */
export function Covers({ opened, review: { covers }, change }: Draft): VNode | null {
  const view = coverableView(opened);
  if (!view) return null;
  function add(): void {
    opened.player.set({ view });
    change({ covers: [...covers, NEW_COVER] });
  }
  return (
    <fieldset>
      <legend>{t('reviewCovers')}</legend>
      <p class="muted">{t('reviewCoversHint')}</p>
      {covers.map((cover, index) => (
        <fieldset key={index} class="columns" aria-label={t('reviewCover', index + 1)}>
          {SIDES.map(([side, label]) => (
            <NumberField
              key={side}
              label={t(label)}
              value={cover[side] * 100}
              onChange={(value) =>
                change({
                  covers: covers.with(index, { ...cover, [side]: clamp(value / 100, 0, 1) }),
                })
              }
            />
          ))}
          <IconButton
            icon="trash"
            label={t('reviewRemoveCover', index + 1)}
            onClick={() => change({ covers: covers.toSpliced(index, 1) })}
          />
        </fieldset>
      ))}
      <button type="button" class="button" onClick={add}>
        {t('reviewAddCover')}
      </button>
    </fieldset>
  );
}
