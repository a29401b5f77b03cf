import type { ComponentChildren, JSX } from 'preact';
import { type NameOf, SettingsSchema } from '../settings.ts';
import { type Field, useField } from './field.ts';
import { t } from './text.ts';

/** Ties a control to the label, hint and problem of its row. */
const controlProps = ({ name, isLocked, isRefused }: Field) => ({
  id: name,
  disabled: isLocked,
  'aria-invalid': isRefused,
  'aria-labelledby': `${name}-label`,
  'aria-describedby': `${name}-hint ${name}-problem`,
});

interface RowProps {
  field: Field;
  /** The control goes under its label, not beside it. */
  isWide?: boolean;
  children: ComponentChildren;
}

function Row({ field, isWide, children }: RowProps): JSX.Element {
  const { name } = field;
  return (
    <div class={isWide ? 'row wide' : 'row'} id={`${name}-row`}>
      <div>
        <div class="row-title">
          <label id={`${name}-label`} for={name}>
            {t(`setting_${name}`)}
          </label>
          {field.isLocked && <span class="tag locked">{t('optionsLocked')}</span>}
          <span role="status">
            {field.isSaved && <span class="tag saved">{t('optionsSaved')}</span>}
          </span>
        </div>
        <p class="muted" id={`${name}-hint`}>
          {t(`setting_${name}_hint`)}
        </p>
      </div>
      {children}
      <p class="problem" id={`${name}-problem`} role="alert">
        {field.problem}
      </p>
    </div>
  );
}

export function Switch({ name }: { name: NameOf<boolean> }): JSX.Element {
  const field = useField(name);
  return (
    <Row field={field}>
      <input
        {...controlProps(field)}
        class="switch"
        type="checkbox"
        checked={field.value}
        onChange={({ currentTarget }) => field.commit(currentTarget.checked)}
      />
    </Row>
  );
}

export function Amount({ name }: { name: NameOf<number> }): JSX.Element {
  const field = useField(name);
  return (
    <Row field={field}>
      <span class="amount">
        <input
          {...controlProps(field)}
          aria-labelledby={`${name}-label ${name}-unit`}
          type="text"
          inputMode="numeric"
          autocomplete="off"
          value={field.draft ?? field.value}
          onInput={({ currentTarget }) => field.type(currentTarget.value)}
          // `Number` reads an empty field as 0, which for the idle time means "never".
          onChange={({ currentTarget: { value } }) =>
            field.commit(value.trim() ? Number(value) : value, value)
          }
        />
        <span class="muted" id={`${name}-unit`}>
          {t(`setting_${name}_unit`)}
        </span>
      </span>
    </Row>
  );
}

export function List({ name }: { name: NameOf<string[]> }): JSX.Element {
  const field = useField(name);
  return (
    <Row field={field} isWide>
      <textarea
        {...controlProps(field)}
        spellcheck={false}
        placeholder={field.isLocked ? undefined : t(`setting_${name}_example`)}
        value={field.draft ?? field.value.join('\n')}
        onInput={({ currentTarget }) => field.type(currentTarget.value)}
        onChange={({ currentTarget: { value } }) => field.commit(value, value)}
      />
    </Row>
  );
}

export function Quality(): JSX.Element {
  const field = useField('quality');
  return (
    <Row field={field} isWide>
      <fieldset {...controlProps(field)} class="choices">
        {SettingsSchema.entries.quality.wrapped.options.map((quality) => (
          <label key={quality} class="choice">
            <input
              type="radio"
              name="quality"
              value={quality}
              checked={field.value === quality}
              onChange={() => field.commit(quality)}
            />
            <strong>{t(`setting_quality_${quality}`)}</strong>
            <span class="muted">{t(`setting_quality_${quality}_hint`)}</span>
          </label>
        ))}
      </fieldset>
    </Row>
  );
}
