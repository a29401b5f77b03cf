import { translator } from '../i18n.ts';
import type strings from './strings.json';

export const t = translator<typeof strings>();
