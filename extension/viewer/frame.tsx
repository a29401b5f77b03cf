import type { ComponentChildren, VNode } from 'preact';
import type { Size } from './hooks.ts';

/** The largest box of a given shape that fits the stage. */
export const Frame = ({ size, children }: { size: Size; children: ComponentChildren }): VNode => (
  <div class="frame" style={{ '--ratio': size.width / size.height }}>
    {children}
  </div>
);

export const Message = ({ title, hint }: { title: string; hint: string }): VNode => (
  <div class="message" role="status">
    <h2>{title}</h2>
    <p class="muted">{hint}</p>
  </div>
);
