import { translator } from '../i18n.ts';
import type strings from './strings.json';

export const t = translator<typeof strings>();

export function describeLength(seconds: number): string {
  const whole = Math.max(1, Math.round(seconds));
  return whole >= 120 && whole % 60 === 0
    ? t('popupMinutes', whole / 60)
    : t('popupSeconds', whole);
}
