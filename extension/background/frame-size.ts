export interface Size {
  width: number;
  height: number;
}

const MAX_TRIES = 4;

/** How Chrome fits a tab into a frame: it keeps the shape, rounds, and then makes each side even. */
function fit(tab: Size, frame: Size): Size {
  const scale = Math.min(1, frame.width / tab.width, frame.height / tab.height);
  const side = (pixels: number): number =>
    Math.max(2, 2 * Math.floor(Math.round(pixels * scale) / 2));
  return { width: side(tab.width), height: side(tab.height) };
}

/**
 * The largest frame within `limit` that the tab fills, so that there is no black bar. It is never
 * larger than the tab. A nearly square tab may fill no even frame near its size, and keeps a sliver.
 */
export function frameSizeFor(tab: Size, limit: Size): Size {
  const largest = fit(tab, limit);
  let frame = largest;
  for (let tries = 0; tries < MAX_TRIES; tries++) {
    const filled = fit(tab, frame);
    if (filled.width === frame.width && filled.height === frame.height) return frame;
    frame = filled;
  }
  return largest;
}
