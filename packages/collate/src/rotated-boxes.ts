import type { Instance, Sample, Tensor } from '@maskline/core';
import { boxOutline, rotatedBoxOf } from '@maskline/core/plugin';
import { rectangleCorners, type RotatedBox, smallestRectangle } from '@maskline/masks';

type Outline = readonly number[];

/** The float32 nearest to pi/2 lies beyond it, so angles stop at the one before. */
const STEEPEST = Math.fround(Math.PI / 2) - 2 ** -23;

export function rotatedBoxes(samples: readonly Sample[], trim: boolean): Tensor<'float32'> {
  const instances = samples.flatMap((sample) => sample.instances);
  const data = new Float32Array(5 * instances.length);
  instances.forEach((instance, index) => {
    const whole = rotatedBoxOf(instance);
    const [x, y, width, height, angle] = trim ? trimmed(whole, instance) : whole;
    data.set([x, y, width, height, Math.min(Math.max(angle, -STEEPEST), STEEPEST)], 5 * index);
  });
  return { type: 'float32', data, dims: [instances.length, 5] };
}

/** The rectangle whose sides run as `whole`'s do, around the part of it that cuts have left. */
function trimmed(whole: RotatedBox, { mask, box }: Instance): RotatedBox {
  const corners = rectangleCorners(whole);
  const left = overlap(corners, mask?.clip ?? boxOutline(box));
  if (left === corners || left.length === 0) return whole;
  const [cos, sin] = [Math.cos(whole[4]), Math.sin(whole[4])];
  let [u1, v1, u2, v2] = [Infinity, Infinity, -Infinity, -Infinity];
  for (let i = 0; i < left.length; i += 2) {
    const [u, v] = [left[i] * cos + left[i + 1] * sin, left[i + 1] * cos - left[i] * sin];
    [u1, v1, u2, v2] = [Math.min(u1, u), Math.min(v1, v), Math.max(u2, u), Math.max(v2, v)];
  }
  return smallestRectangle([boxOutline([u1, v1, u2, v2])], [cos, -sin, 0, sin, cos, 0]) ?? whole;
}

/** The part of an outline inside a convex one, which may run either way round. The outline itself if that is all. */
function overlap(outline: Outline, convex: Outline): Outline {
  const side = (at: number, x: number, y: number): number => {
    const next = (at + 2) % convex.length;
    return (convex[next] - convex[at]) * (y - convex[at + 1]) - (convex[next + 1] - convex[at + 1]) * (x - convex[at]);
  };
  let twiceArea = 0;
  for (let at = 0; at < convex.length; at += 2) twiceArea += side(at, convex[0], convex[1]);
  for (let at = 0; at < convex.length; at += 2) {
    // Rounding leaves sides of no length, whose direction means nothing.
    const next = (at + 2) % convex.length;
    if (Math.abs(convex[next] - convex[at]) + Math.abs(convex[next + 1] - convex[at + 1]) < 1e-6) continue;
    outline = cut(outline, (x, y) => twiceArea * side(at, x, y));
  }
  return outline;
}

/** Keeps the side of a line on which `depth` is not negative. */
function cut(outline: Outline, depth: (x: number, y: number) => number): Outline {
  const kept: number[] = [];
  let isWhole = true;
  for (let i = 0; i < outline.length; i += 2) {
    const next = (i + 2) % outline.length;
    const [from, to] = [depth(outline[i], outline[i + 1]), depth(outline[next], outline[next + 1])];
    if (from >= 0) kept.push(outline[i], outline[i + 1]);
    else isWhole = false;
    if (from * to >= 0) continue;
    const share = from / (from - to);
    for (const axis of [0, 1]) kept.push(outline[i + axis] + share * (outline[next + axis] - outline[i + axis]));
  }
  return isWhole ? outline : kept;
}
