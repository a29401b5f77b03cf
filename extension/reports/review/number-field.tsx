import type { VNode } from 'preact';
import { useState } from 'preact/hooks';

interface Props {
  label: string;
  value: number;
  onChange(value: number): void;
}

/** Leaves the text alone while it is typed, and then shows the value that was taken. */
export function NumberField({ label, value, onChange }: Props): VNode {
  const [typed, setTyped] = useState<string>();
  function type({ value: text, valueAsNumber }: HTMLInputElement): void {
    setTyped(text);
    if (!Number.isNaN(valueAsNumber)) onChange(valueAsNumber);
  }
  return (
    <label class="field small">
      {label}
      <input
        type="number"
        step="any"
        value={typed ?? Number(value.toFixed(1))}
        onInput={(event) => type(event.currentTarget)}
        onBlur={() => setTyped(undefined)}
      />
    </label>
  );
}
