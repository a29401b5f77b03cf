/** A page that paints the wall clock as black and white bars, and the reader of those bars. */

const TIME_BITS = 42;
/** A white and a black bar come first, so that no other picture passes for a clock. */
export const BAR_COUNT = TIME_BITS + 2;
/** The bars fill the top of the page, to this share of its height. */
export const BAR_HEIGHT_SHARE = 0.2;

/** The bars, across `share` of the page's height, and the script's `paintBars(ms)`. */
export const clockBars = (share: number): string => `
<canvas width="${BAR_COUNT}" height="1"
  style="position:fixed;top:0;width:100vw;height:${share * 100}vh;image-rendering:pixelated"></canvas>
<script>
  const bars = document.querySelector('canvas').getContext('2d');
  function paintBars(ms) {
    [...'10' + ms.toString(2).padStart(${TIME_BITS}, '0')].forEach((bit, index) => {
      bars.fillStyle = bit === '1' ? '#fff' : '#000';
      bars.fillRect(index, 0, 1, 1);
    });
  }
</script>`;

/**
 * It repaints at every frame or, with `?still`, only when `paintClock()` is called. With `?busy`,
 * text scrolls below the bars, which takes the whole bitrate.
 */
export const CLOCK_PAGE = `<!doctype html>
<title>Clock</title>
<body style="margin:22vh 0 0;overflow:hidden;background:#e8ecf4;font:20px sans-serif">
${clockBars(BAR_HEIGHT_SHARE)}
<p></p>
<div style="overflow:hidden;height:70vh"><div></div></div>
<script>
  if (location.search.includes('busy')) {
    const text = document.querySelector('div div');
    text.append(Array.from({ length: 4000 }, (_, n) => Math.sin(n).toString(36)).join(' '));
    text.animate({ translate: ['0 0', '0 -3000px'] }, { duration: 15000, iterations: Infinity });
  }
  function paintClock() {
    const nowMs = Date.now();
    paintBars(nowMs);
    if (location.search.includes('still')) document.querySelector('p').textContent = new Date(nowMs).toISOString();
    else requestAnimationFrame(paintClock);
    return nowMs;
  }
  paintClock();
</script>`;

/** Reads one grey value a bar. Gives nothing for a picture that is not a clock. */
export function readClock(bars: Uint8Array): number | undefined {
  const bits = [...bars].map((grey) => (grey > 127 ? '1' : '0')).join('');
  const isSharp = bars.every((grey) => grey < 64 || grey > 191);
  return isSharp && bits.startsWith('10') ? Number.parseInt(bits.slice(2), 2) : undefined;
}
