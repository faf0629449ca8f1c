import { chain, type Instance, invert, rotation, type Sample, type Tensor, translation } from '@maskline/core';
import { boxOutline, clipOutline, moveOutline, rotatedBoxOf } from '@maskline/core/plugin';
import { polygonExtent, type RotatedBox, smallestRectangle } from '@maskline/masks';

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
  const [x, y, width, height, angle] = whole;
  const toUpright = chain(translation(-x, -y), rotation((angle * 180) / Math.PI), translation(width / 2, height / 2));
  const left = clipOutline(moveOutline(toUpright, mask?.clip ?? boxOutline(box)), { width, height });
  return left.length === 0 ? whole : smallestRectangle([boxOutline(polygonExtent([left]))], invert(toUpright))!;
}
