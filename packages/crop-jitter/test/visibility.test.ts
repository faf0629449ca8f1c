import { affine, boxesFromMasks, crop } from '@maskline/crop-jitter';
import { fillPolygons } from '@maskline/masks';
import { pipe } from 'rxjs';
import { describe, expect, it } from 'vitest';
import { resultOf, unreadSample } from '../../../test/support/small-samples.js';

const SIZE = { width: 100, height: 100 };
const DIAMOND = [[50, 0, 100, 50, 50, 100, 0, 50]];
const DISC = [
  Array.from({ length: 128 }, (_, i) => 50 + 50 * (i % 2 ? Math.sin : Math.cos)((i >> 1) * (Math.PI / 32))),
];
const turn = (degrees: number, more = {}) => affine({ rotate: [degrees, degrees], ...more });
const visibilityOf = async (shape, ...steps) =>
  (await resultOf(unreadSample(100, 100, [{ label: 0, shape, box: [0, 0, 100, 100] }]), pipe(...steps))).instances[0]
    .visibility;

describe.each([
  ['polygons', (parts) => parts],
  ['runs', (parts) => fillPolygons(parts, SIZE)],
])('a mask of %s', (_, shapeOf) => {
  it.each([10, 45, 133])('stays whole in a turn of %i degrees that cuts nothing of it', async (degrees) => {
    for (const shape of [DIAMOND, DISC].map(shapeOf)) {
      expect(await visibilityOf(shape, boxesFromMasks(), turn(degrees))).toBe(1);
      expect(await visibilityOf(shape, turn(degrees), boxesFromMasks())).toBe(1);
      expect(await visibilityOf(shape, turn(degrees), turn(-degrees), turn(30))).toBe(1);
    }
  });

  it('loses the share of its box that is cut, with the turn or after it', async () => {
    const half = crop({ size: { width: 71, height: 142 } });
    const expanded = turn(45, { size: 'expand' });
    const shifted = turn(45, { translateX: [0.5, 0.5] });
    expect(await visibilityOf(shapeOf(DIAMOND), boxesFromMasks(), shifted)).toBeCloseTo(0.5, 1);
    expect(await visibilityOf(shapeOf(DIAMOND), boxesFromMasks(), expanded, half)).toBeCloseTo(0.5, 1);
    // Its box is the one around its turned corners here: 141 a side, centred on the right edge.
    expect(await visibilityOf(shapeOf(DIAMOND), shifted)).toBeCloseTo((100 * Math.SQRT1_2 * 100) / 20_000, 6);
  });
});
