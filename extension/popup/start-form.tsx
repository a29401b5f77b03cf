import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { type Source, SourceSchema } from '../../persistence/archive/meta.ts';
import type { Status } from '../protocol.ts';
import { Icon } from '../ui/icon.tsx';
import { describeLength, t } from './text.ts';
import type { Recorder } from './use-recorder.ts';

export function StartForm({
  status,
  send,
}: {
  status: Status;
  send: Recorder['send'];
}): JSX.Element {
  const isFirst = status.state === 'idle';
  const [source, setSource] = useState<Source>(status.subject?.source ?? 'tab');

  function submit(event: Event): void {
    event.preventDefault();
    send({ type: 'START_RECORDING', source });
  }

  return (
    <form class="stack" onSubmit={submit}>
      <fieldset class="sources" aria-label={t('popupSource')}>
        {SourceSchema.options.map((option) => (
          <label key={option}>
            <input
              type="radio"
              name="source"
              value={option}
              checked={option === source}
              onChange={() => setSource(option)}
            />
            <Icon name={option} />
            {t(option === 'tab' ? 'popupSourceTab' : 'popupSourceScreen')}
          </label>
        ))}
      </fieldset>
      <p class="muted">{t('popupNotice', describeLength(status.windowSeconds))}</p>
      <button id="start" type="submit" class={isFirst ? 'button primary large' : 'button'}>
        <Icon name="record" />
        {t(isFirst ? 'popupStart' : 'popupStartAgain')}
      </button>
    </form>
  );
}
