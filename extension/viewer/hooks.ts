import type { RefObject } from 'preact';
import { useLayoutEffect, useReducer, useRef, useState } from 'preact/hooks';
import type { Player, PlayerState } from './player.ts';

/** Renders again only when the picked value changes, and so not at every frame. */
export function usePlayer<Value>(player: Player, pick: (state: PlayerState) => Value): Value {
  const [, render] = useReducer<number, void>((count) => count + 1, 0);
  const value = pick(player.state);
  useLayoutEffect(() =>
    player.subscribe(() => {
      if (pick(player.state) !== value) render();
    }),
  );
  return value;
}

export interface Size {
  width: number;
  height: number;
}

export function useSize(ref: RefObject<HTMLElement | null>): Size {
  const [size, setSize] = useState({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const element = ref.current;
    if (!element) return;
    const measure = (): void =>
      setSize({ width: element.clientWidth, height: element.clientHeight });
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    measure();
    return () => observer.disconnect();
  }, [ref]);
  return size;
}

/** Whether the focused control has its own use for a key. */
function isTaken({ target, key }: KeyboardEvent): boolean {
  if (!(target instanceof Element)) return false;
  if (target.matches('textarea, select, input:not([type=range], [type=checkbox])')) return true;
  if (key === ' ') return target.matches('button, summary, [type=checkbox]');
  return key.startsWith('Arrow') && target.matches('[type=range]:not(.scrubber), .details *');
}

/** Binds keys on the whole page, by their lower-case `KeyboardEvent.key`. */
export function useKeys(actions: Record<string, () => void>): void {
  const latest = useRef(actions);
  latest.current = actions;
  useLayoutEffect(() => {
    const onKey = (event: KeyboardEvent): void => {
      const action = latest.current[event.key.toLowerCase()];
      if (!action || event.ctrlKey || event.metaKey || event.altKey || isTaken(event)) return;
      event.preventDefault();
      action();
    };
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  }, []);
}
