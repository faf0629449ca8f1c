import type { ColorOption, Sample, Size } from '@maskline/core';
import { renderedLayer, warpLabels } from '@maskline/core/engine';
import { expectNoOtherOptions, optionsOf, toColor } from '@maskline/core/plugin';
import type { PointMap } from '@maskline/masks';
import { render } from '../render/render.js';
import { thread } from '../this-thread.js';

export interface WarpOptions {
  /** The colour of canvas that shows none of the sample. Default black. */
  readonly fill?: ColorOption;
}

/**
 * Moves a sample onto a new canvas, by default of its own size, by any smooth map: pixels, boxes, masks and keypoints
 * together, under the rules of `place`. It renders. The result cannot be mapped back to its source.
 *
 * `map` leads backwards, as for OpenCV's `remap`: from a point of the new canvas to the point of the sample that shows
 * there, in continuous coordinates. It is also asked for points between pixels and off the canvas, and may answer NaN.
 */
export async function warp(
  sample: Sample,
  map: PointMap,
  size: Size = sample,
  options: WarpOptions = {},
): Promise<Sample> {
  const { fill = 0, ...unknown } = optionsOf('warp', options);
  expectNoOtherOptions('warp', unknown);
  const color = toColor('warp', 'fill', fill);
  const { moved, mesh } = warpLabels(sample, map, size);
  const picture = thread.remapper.remap(await render(sample), mesh, color);
  return { ...moved, layers: [renderedLayer(picture, sample, mesh)] };
}
