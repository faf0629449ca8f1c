import { type Color, place, type Sample, scaling } from '@maskline/core';
import { render } from '@maskline/pixels';
import { GRAY_WEIGHTS } from './color-changes.js';

/** Averaging keeps the mean, so a small render is enough. */
const THUMBNAIL_SIDE = 128;

/** The mean grey level of the whole canvas, padding included. The decode is shared with the final render. */
export async function meanGray(sample: Sample, weights: Color = GRAY_WEIGHTS): Promise<number> {
  const width = Math.min(sample.width, THUMBNAIL_SIDE);
  const height = Math.min(sample.height, THUMBNAIL_SIDE);
  const shrink = scaling(width / sample.width, height / sample.height);
  const { data } = await render(place({ ...sample, instances: [] }, shrink, { width, height }, { antialias: true }));
  let [red, green, blue] = [0, 0, 0];
  for (let i = 0; i < data.length; i += 3) {
    red += data[i];
    green += data[i + 1];
    blue += data[i + 2];
  }
  return (red * weights[0] + green * weights[1] + blue * weights[2]) / (width * height);
}
