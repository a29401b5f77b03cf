import { execFileSync } from 'node:child_process';
import { ensureChromium } from '../../../scripts/setup/chromium.ts';
import { ensurePrograms } from '../../../scripts/setup/programs.ts';

export default async function setUp() {
  await ensureChromium();
  ensurePrograms(
    process.platform === 'linux' ? ['ffmpeg', 'Xvfb', 'openbox', 'xdotool'] : ['ffmpeg'],
  );
  execFileSync(process.execPath, ['esbuild.config.mjs'], { stdio: 'inherit' });
}
