import { fillMask, type Instance, type Mask, type Random, type Size } from '@maskline/core';
import type { Region } from './cutter.js';

type Span = readonly [low: number, high: number];

const clamp = (value: number, [low, high]: Span): number => Math.min(Math.max(value, low), high);

const within = ([low, high]: Span, bounds: Span): Span => [clamp(low, bounds), clamp(high, bounds)];

/**
 * A region of this size that shows a settled instance. On each axis it holds the box, or lies inside a longer one,
 * and it stays in the image. A smaller image stays at the top left.
 */
export function regionShowing(
  { box, mask }: Instance,
  image: Size,
  size: Size,
  jitter: number,
  random: Random,
): Region {
  const sides = [size.width, size.height];
  const rooms = [image.width - size.width, image.height - size.height];
  const flush = sides.map((side, axis) => [Math.ceil(box[axis + 2]) - side, Math.floor(box[axis])]);
  const fits = flush.every(([withEnd, withStart]) => withEnd <= withStart);
  // A part of the box of a ring or a slanted pole may hold none of it.
  const pixel = mask && !fits ? pixelOf(mask, image, 0.5 + jitter * random.between(-0.5, 0.5)) : undefined;
  const [left, top] = sides.map((side, axis) => {
    let starts: Span = [Math.min(...flush[axis]), Math.max(...flush[axis])];
    if (pixel) starts = within(starts, [pixel[axis] - side + 1, pixel[axis]]);
    starts = within(starts, [0, Math.max(rooms[axis], 0)]);
    const centred = clamp((box[axis] + box[axis + 2] - side) / 2, starts);
    return Math.round(centred + jitter * (random.integer(...starts) - centred));
  });
  return { left, top, ...size };
}

/** The x and y of the pixel that has this share of a mask's pixels before it. Runs go down the columns. */
function pixelOf(mask: Mask, image: Size, share: number): [number, number] {
  const { counts } = fillMask(mask, image);
  let area = 0;
  for (let run = 1; run < counts.length; run += 2) area += counts[run];
  let rank = Math.min(Math.floor(share * area), area - 1);
  let start = counts[0];
  for (let run = 1; rank >= counts[run]; run += 2) {
    rank -= counts[run];
    start += counts[run] + counts[run + 1];
  }
  return [Math.floor((start + rank) / image.height), (start + rank) % image.height];
}
