import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import {
  editsPicture,
  isRemoved,
  keepsEarlierVideo,
  rulesOutReplay,
} from '../../../persistence/archive/review.ts';
import { t } from '../text.ts';
import { Covers } from './covers.tsx';
import type { Draft } from './draft.ts';
import { Export } from './export.tsx';
import { Parts } from './parts.tsx';
import { Trim } from './trim.tsx';

const MAX_TITLE_LENGTH = 300;

function Rows({ opened: { rows, contents }, review, change }: Draft): VNode {
  const { removed, leftOut, trim, keepsTrimmedRows } = review;
  const removedCount = useMemo(
    () => rows.filter(({ record }) => isRemoved(record, review, contents.meta)).length,
    [rows, removed, leftOut, trim, keepsTrimmedRows],
  );
  return (
    <fieldset>
      <legend>{t('reviewRows')}</legend>
      <p class="muted">{t('reviewRowsHint')}</p>
      {removedCount > 0 && (
        <p>
          {t('reviewRowsRemoved', removedCount.toLocaleString(), rows.length.toLocaleString())}{' '}
          {removed.size > 0 && (
            <button type="button" class="link" onClick={() => change({ removed: new Set() })}>
              {t('reviewRestoreRows')}
            </button>
          )}
        </p>
      )}
    </fieldset>
  );
}

/** What follows from the edits, beyond what was asked for. */
function consequences({ opened: { contents }, review }: Draft): string[] {
  const { meta, replays, video, earlierVideo, screenshot } = contents;
  const replacesScreenshot =
    video && screenshot && !review.leftOut.has('screenshot') && editsPicture(review, meta);
  return [
    replays.length > 0 && rulesOutReplay(review, meta) && t('reviewReplayLeftOut'),
    earlierVideo && !keepsEarlierVideo(review, meta) && t('reviewEarlierLeftOut'),
    replacesScreenshot && t('reviewScreenshotReplaced'),
  ].filter((line) => typeof line === 'string');
}

export function Panel(draft: Draft): VNode {
  const { review, change } = draft;
  return (
    <section class="review" aria-label={t('reviewHeading')}>
      <div class="review-form">
        <label class="field">
          {t('reviewTitle')}
          <input
            name="title"
            maxLength={MAX_TITLE_LENGTH}
            value={review.title}
            onInput={(event) => change({ title: event.currentTarget.value })}
          />
        </label>
        <label class="field">
          {t('reviewDescription')}
          <textarea
            name="description"
            rows={2}
            placeholder={t('reviewDescriptionHint')}
            value={review.description}
            onInput={(event) => change({ description: event.currentTarget.value })}
          />
        </label>
        <Trim {...draft} />
        <Covers {...draft} />
        <Parts {...draft} />
        <Rows {...draft} />
      </div>
      <div class="review-footer">
        <p class="consequences" role="status">
          {consequences(draft).join(' ')}
        </p>
        <Export {...draft} />
        <p class="muted">{t('reviewOriginalStays')}</p>
      </div>
    </section>
  );
}
