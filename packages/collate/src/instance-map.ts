import type { Allocate, Size, Tensor } from '@maskline/core';
import { type Runs, runsArea } from '@maskline/masks';

/** Writes `value` on the foreground of a row-major map that is at least as large as the mask. */
function paint({ counts, height }: Runs, value: number, map: Int32Array, width: number): void {
  let position = 0;
  for (let run = 1; run < counts.length; run += 2) {
    position += counts[run - 1];
    const end = position + counts[run];
    while (position < end) {
      const column = Math.floor(position / height);
      const stop = Math.min(end, (column + 1) * height);
      for (let at = (position - column * height) * width + column; position < stop; position++, at += width) {
        map[at] = value;
      }
    }
  }
}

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
    for (const { runs, index } of largestFirst) paint(runs, index + 1, map, size.width);
  });
  return { type: 'int32', data, dims: [masks.length, size.height, size.width] };
}
