import type { InstanceInput, Size, TruthInstance } from '@maskline/core';
import { fillPolygons, runsBox } from '@maskline/masks';
import { flatAnnotationsOf, measuresAt, type StatedIndex } from './stated.js';

/** An image's instances as their source states them. The first is the index's instance `first`. */
export function truthInstances(
  instances: readonly InstanceInput[],
  size: Size,
  { stated, image, first }: { readonly stated?: StatedIndex; readonly image: number; readonly first: number },
): TruthInstance[] {
  const truths = instances.map(
    ({ id, label, crowd = false, stuff = false, box, shape, keypoints }, i): TruthInstance => {
      const { width = NaN, height = NaN, area = NaN } = stated ? measuresAt(stated, first + i) : {};
      const extent = box ?? (shape && runsBox('counts' in shape ? shape : fillPolygons(shape, size)));
      const [left, top, right, bottom] = extent ?? [0, 0, 0, 0];
      return {
        id: id ?? i,
        label,
        crowd,
        isVoid: crowd && stuff,
        bbox: Number.isNaN(width) ? [left, top, right - left, bottom - top] : [left, top, width, height],
        area: Number.isNaN(area) ? undefined : area,
        shape,
        keypoints,
      };
    },
  );
  return stated ? [...truths, ...flatAnnotationsOf(stated, image)] : truths;
}
