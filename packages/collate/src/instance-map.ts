import type { Allocate, Size, Tensor } from '@maskline/core';
import { paintValues, type Runs, runsArea } from '@maskline/masks';

/** `masks` has a list for each image. Of two masks with the same area, the later wins. */
export function instanceMap(masks: readonly (readonly Runs[])[], size: Size, allocate: Allocate): Tensor<'int32'> {
  const cells = size.width * size.height;
  const bytes = allocate('instanceMap', 4 * masks.length * cells, true);
  const data = new Int32Array(bytes.buffer, bytes.byteOffset, masks.length * cells);
  masks.forEach((ofImage, image) => {
    const map = data.subarray(image * cells, (image + 1) * cells);
    const largestFirst = ofImage
      .map((runs, index) => ({ runs, index, area: runsArea(runs) }))
      .sort((a, b) => b.area - a.area);
    for (const { runs, index } of largestFirst) paintValues(runs, map, size.width, index + 1);
  });
  return { type: 'int32', data, dims: [masks.length, size.height, size.width] };
}
