import type { ButtonHTMLAttributes, VNode } from 'preact';

/** Strokes on a grid of 16. */
const PATHS = {
  tab: 'M2 4a1.3 1.3 0 0 1 1.3-1.3h9.4A1.3 1.3 0 0 1 14 4v8a1.3 1.3 0 0 1-1.3 1.3H3.3A1.3 1.3 0 0 1 2 12zM2 6h12M6.7 2.7V6',
  screen:
    'M2 4a1.3 1.3 0 0 1 1.3-1.3h9.4A1.3 1.3 0 0 1 14 4v5.4a1.3 1.3 0 0 1-1.3 1.3H3.3A1.3 1.3 0 0 1 2 9.4zM5.3 13.3h5.4M8 10.7v2.6',
  record:
    'M8 2.7a5.3 5.3 0 1 0 0 10.6A5.3 5.3 0 0 0 8 2.7M8 6.7a1.3 1.3 0 1 0 0 2.6 1.3 1.3 0 0 0 0-2.6',
  stop: 'M4.5 4.5h7v7h-7z',
  play: 'M5 3v10l8-5z',
  pause: 'M4.5 3.5h1.5v9h-1.5zM10 3.5h1.5v9h-1.5z',
  frameBack: 'M4 4v8M12 4v8l-5.5-4z',
  frameForward: 'M12 4v8M4 4v8l5.5-4z',
  sound: 'M2 6v4h2.5L8 13V3L4.5 6zM10.5 6a3 3 0 0 1 0 4M12.5 4a6 6 0 0 1 0 8',
  muted: 'M2 6v4h2.5L8 13V3L4.5 6zM11 6.5l3 3M14 6.5l-3 3',
  fullscreen: 'M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10',
  keyboard: 'M1.5 4h13v8.5h-13zM4 6.75h.1M6.7 6.75h.1M9.3 6.75h.1M12 6.75h.1M5 10h6',
  step: 'M3.5 2.5l9.5 4.5-4.2 1.7L7 13z',
  console: 'M3 4.5L6.5 8 3 11.5M8.5 12H13',
  error: 'M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2M8 5v3.5M8 11v.1',
  request: 'M5 13V3M2.5 5.5L5 3l2.5 2.5M11 3v10M8.5 10.5L11 13l2.5-2.5',
  copy: 'M6 6h7.5v7.5H6zM3.5 10h-1V2.5H10v1',
  check: 'M3 8.5l3.5 3.5L13 4.5',
  close: 'M4 4l8 8M12 4l-8 8',
  back: 'M13 8H3M7 4L3 8l4 4',
  download: 'M8 2.5v8M4.5 7L8 10.5 11.5 7M3 13.5h10',
  trash: 'M2.5 4.5h11M6 4.5v-2h4v2M4 4.5l.7 9h6.6l.7-9',
  restore: 'M3 6.5h6.5a3.25 3.25 0 0 1 0 6.5H6M6 3.5l-3 3 3 3',
  shield: 'M8 2L3 4v4c0 3 2 5 5 6 3-1 5-3 5-6V4zM6 8l1.5 1.5L10 6.5',
  folder: 'M2 3.5h4l1.5 2H14v7H2z',
};

export type IconName = keyof typeof PATHS;

export const Icon = ({ name }: { name: IconName }): VNode => (
  <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
    <path d={PATHS[name]} />
  </svg>
);

type IconButtonProps = ButtonHTMLAttributes<HTMLButtonElement> & { icon: IconName; label: string };

export const IconButton = ({ icon, label, ...rest }: IconButtonProps): VNode => (
  <button type="button" class="icon-button" title={label} aria-label={label} {...rest}>
    <Icon name={icon} />
  </button>
);
