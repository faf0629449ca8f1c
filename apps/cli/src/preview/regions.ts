// Stuff fills the image, so it is drawn with no box, and named from within.
import type { Color, RawPicture, Size } from '@maskline/core';
import { FONT_SIZE, svgText } from './svg.js';

/** Steps of this share of a turn keep any few labels far apart in hue. */
const GOLDEN_SECTION = 0.381966;

/** About the width of a letter. */
const LETTER_WIDTH = 0.6 * FONT_SIZE;

const STRIPE_SPACING = 5;

/** A scene has many classes side by side, so a short list of colours would often repeat. */
export function regionColor(label: number): Color {
  const level = (turn: number): number =>
    Math.round(Math.min(175 + 130 * Math.cos(2 * Math.PI * (label * GOLDEN_SECTION - turn)), 255));
  return [level(0), level(1 / 3), level(2 / 3)];
}

/** The name, centred on the pixel that lies deepest in the mask. */
export function nameInside(name: string, mask: Uint8Array, { width, height }: Size, color: string): string {
  const depths = Uint16Array.from(mask);
  const at = (x: number, y: number): number =>
    x < 0 || y < 0 || x >= width || y >= height ? 0 : depths[y * width + x];
  for (let i = 0; i < depths.length; i++) {
    const [x, y] = [i % width, Math.floor(i / width)];
    if (mask[i]) depths[i] = 1 + Math.min(at(x - 1, y), at(x, y - 1));
  }
  let deepest = depths.length - 1;
  for (let i = deepest; i >= 0; i--) {
    const [x, y] = [i % width, Math.floor(i / width)];
    depths[i] = Math.min(depths[i], 1 + at(x + 1, y), 1 + at(x, y + 1));
    if (depths[i] > depths[deepest]) deepest = i;
  }
  if (depths[deepest] === 0) return '';
  const length = name.length * LETTER_WIDTH;
  const left = Math.max(Math.min((deepest % width) - length / 2, width - length), 1);
  const baseline = Math.max(Math.min(Math.floor(deepest / width) + FONT_SIZE / 3, height - 3), FONT_SIZE);
  return svgText(name, left, baseline, color, '#111');
}

/** Grey stripes over the pixels that no mask covers. */
export function hatchUnlabelled({ data, width }: RawPicture, labelled: Uint8Array): void {
  for (let at = labelled.indexOf(0); at >= 0; at = labelled.indexOf(0, at + 1)) {
    const onStripe = ((at % width) + Math.floor(at / width)) % STRIPE_SPACING === 0;
    for (let value = 3 * at; value < 3 * at + 3; value++) data[value] = onStripe ? 200 : data[value] / 2;
  }
}
