import type { CaptureOptions } from './recorder-protocol.ts';
import type { Settings } from './settings.ts';

type Quality = Pick<CaptureOptions, 'width' | 'height' | 'framesPerSecond' | 'bitsPerSecond'>;

export const QUALITIES: Record<Settings['quality'], Quality> = {
  light: { width: 1280, height: 720, framesPerSecond: 10, bitsPerSecond: 700_000 },
  standard: { width: 1920, height: 1080, framesPerSecond: 15, bitsPerSecond: 1_200_000 },
  smooth: { width: 1920, height: 1080, framesPerSecond: 30, bitsPerSecond: 2_400_000 },
};
