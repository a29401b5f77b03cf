/** A listener that can be taken away, as only then does Chrome stop waking the worker for it. */
export type Switch = (isOn: boolean) => void;

interface ChromeEvent<Listener, Options extends unknown[]> {
  addListener(listener: Listener, ...options: Options): void;
  removeListener(listener: Listener): void;
}

export function switchable<Listener, Options extends unknown[]>(
  event: ChromeEvent<Listener, Options>,
  listener: NoInfer<Listener>,
  ...options: NoInfer<Options>
): Switch {
  let wasOn = false;
  return (isOn) => {
    if (isOn && !wasOn) event.addListener(listener, ...options);
    if (!isOn && wasOn) event.removeListener(listener);
    wasOn = isOn;
  };
}

export const together =
  (...switches: Switch[]): Switch =>
  (isOn) => {
    for (const set of switches) set(isOn);
  };
