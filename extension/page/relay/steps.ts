import { parentOf } from '../../privacy/fields.ts';
import type { Intake } from './intake.ts';
import { type Namer, selectorOf } from './naming.ts';

interface Step {
  action: 'click' | 'type' | 'choose' | 'submit' | 'key';
  element: Element;
  text(namer: Namer): string;
}

const CONTROLS = `a[href], button, input, select, textarea, summary, label, [onclick], [contenteditable],
  [role="button"], [role="link"], [role="tab"], [role="option"], [role^="menuitem"],
  [role="checkbox"], [role="radio"], [role="switch"], [role="treeitem"]`;
/** What these do is told by their `change`. */
const CHOICES = `select, option, [type="checkbox" i], [type="radio" i], [type="range" i],
  [type="color" i], [type="file" i]`;
const KEYS = ['Enter', 'Escape'];
/** Typing that goes on after a longer pause is a new step. */
const TYPING_PAUSE_MS = 5000;

function controlAround(target: Element): Element {
  let control: Element | null = target;
  while (control && !control.matches(CONTROLS)) control = parentOf(control);
  return control ?? target;
}

function clickStep(event: MouseEvent, target: Element, last?: Step): Step | undefined {
  const element = controlAround(target);
  const isPassedOn = element instanceof HTMLLabelElement && element.control !== null;
  // Enter clicks the button in focus, or the form's default one.
  const isFromKey = event.detail === 0 && last?.action === 'key';
  if (isPassedOn || isFromKey || element.matches(CHOICES)) return undefined;
  const verb = event.type === 'contextmenu' ? 'Right-click' : 'Click';
  return { action: 'click', element, text: (namer) => `${verb} ${namer.roleAndName(element)}` };
}

function typeStep(element: Element, last?: Step): Step | undefined {
  const isGoingOn = last?.action === 'type' && last.element === element;
  if (isGoingOn || element.matches(CHOICES)) return undefined;
  return { action: 'type', element, text: (namer) => `Type in ${namer.name(element)}` };
}

function keyStep(event: KeyboardEvent, element: Element, last?: Step): Step | undefined {
  // An editor that uses EditContext gets no `input` event.
  const isTyping = event.key?.length === 1 && !event.ctrlKey && !event.metaKey;
  if (isTyping && Reflect.get(element, 'editContext')) return typeStep(element, last);
  if (!KEYS.includes(event.key) || event.repeat || event.isComposing) return undefined;
  const place = (namer: Namer): string =>
    element === document.body ? '' : ` in ${namer.name(element)}`;
  return { action: 'key', element, text: (namer) => `Press ${event.key}${place(namer)}` };
}

function choiceText(element: Element, namer: Namer): string {
  const name = namer.name(element);
  if (element instanceof HTMLSelectElement) {
    const labels = [...element.selectedOptions].slice(0, 5).map((o) => namer.plainName(o));
    return labels.some(Boolean)
      ? `Choose "${labels.join('", "')}" in ${name}`
      : `Choose in ${name}`;
  }
  const { type, checked } = element as HTMLInputElement;
  if (type === 'checkbox') return `${checked ? 'Check' : 'Uncheck'} ${name}`;
  if (type === 'file') return `Choose a file in ${name}`;
  return `${type === 'radio' ? 'Choose' : 'Set'} ${name}`;
}

function stepOf(event: Event, element: Element, last?: Step): Step | undefined {
  if (event.type === 'change' && element.matches(CHOICES)) {
    return { action: 'choose', element, text: (namer) => choiceText(element, namer) };
  }
  // Widgets and test tools choose by script. All else must come from the browser.
  if (!event.isTrusted) return undefined;
  if (event instanceof MouseEvent) return clickStep(event, element, last);
  if (event instanceof KeyboardEvent) return keyStep(event, element, last);
  if (event.type === 'input') return typeStep(element, last);
  if (event.type !== 'submit') return undefined;
  return { action: 'submit', element, text: (namer) => `Submit ${namer.roleAndName(element)}` };
}

/** Steps are timed at once, and put into words once it is known what to mask. */
export function observeSteps(intake: Intake, namer: Promise<Namer>, signal: AbortSignal): void {
  const options = { capture: true, passive: true, signal };
  let last: Step | undefined;
  let lastEventMs = 0;

  function onEvent(event: Event): void {
    const isStale =
      last?.action === 'key'
        ? event.type === 'keydown'
        : event.timeStamp - lastEventMs > TYPING_PAUSE_MS;
    if (isStale) last = undefined;
    lastEventMs = event.timeStamp;
    const path = event.composedPath();
    // These two events never leave a shadow root.
    for (const root of path.filter((node) => node instanceof ShadowRoot)) {
      for (const type of ['change', 'submit']) root.addEventListener(type, onEvent, options);
    }
    const step = path[0] instanceof Element ? stepOf(event, path[0], last) : undefined;
    if (!step) return;
    last = step;
    const { action, element } = step;
    const timeMs = intake.now();
    const isScripted = action !== 'click' && action !== 'key';
    void namer.then((ready) => {
      const json = JSON.stringify({
        action,
        text: step.text(ready),
        selector: selectorOf(element),
      });
      intake.offer('steps', json, { timeMs, isScripted });
    });
  }

  for (const type of ['click', 'contextmenu', 'keydown', 'input', 'change', 'submit', 'focusin']) {
    addEventListener(type, onEvent, options);
  }
}
