import type { VNode } from 'preact';
import type { ArchiveContents } from '../../../persistence/archive/contents.ts';
import { type Part, rulesOutReplay } from '../../../persistence/archive/review.ts';
import { t } from '../text.ts';
import { type Draft, withMembers } from './draft.ts';

const LABELS = [
  ['video', 'reviewPartVideo'],
  ['sound', 'reviewPartSound'],
  ['screenshot', 'reviewPartScreenshot'],
  ['replay', 'reviewPartReplay'],
  ['step', 'reviewPartStep'],
  ['console', 'reviewPartConsole'],
  ['error', 'reviewPartError'],
  ['request', 'reviewPartRequest'],
  ['page', 'reviewPartPage'],
] as const;

function has(contents: ArchiveContents, part: Part): boolean {
  switch (part) {
    case 'video':
      return Boolean(contents.video ?? contents.earlierVideo);
    case 'sound':
      return Boolean(contents.meta.video?.hasAudio);
    case 'screenshot':
      return Boolean(contents.screenshot);
    case 'replay':
      return contents.replays.length > 0;
    case 'request':
      return contents.requests.length > 0;
    case 'page':
      return true;
    default:
      return contents.events.some(({ kind }) => kind === part);
  }
}

export function Parts({ opened: { contents }, review, change }: Draft): VNode {
  const { leftOut } = review;
  const isRuledOut = (part: Part): boolean =>
    part === 'replay'
      ? rulesOutReplay(review, contents.meta)
      : part === 'sound' && leftOut.has('video');
  return (
    <fieldset>
      <legend>{t('reviewParts')}</legend>
      <div class="checks">
        {LABELS.filter(([part]) => has(contents, part)).map(([part, label]) => (
          <label key={part} class="check">
            <input
              type="checkbox"
              name={part}
              checked={!leftOut.has(part) && !isRuledOut(part)}
              disabled={isRuledOut(part)}
              onChange={(event) =>
                change({ leftOut: withMembers(leftOut, [part], !event.currentTarget.checked) })
              }
            />
            {t(label)}
          </label>
        ))}
      </div>
    </fieldset>
  );
}
