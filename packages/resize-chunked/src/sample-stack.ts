import type { Size } from '@maskline/core';
import type { MaskData, MaskStack, StackShape } from './mask-stack.js';

/** The source pixel under each output pixel's centre. In integers, so float error never decides a tie. */
function nearestExact(from: number, to: number): Int32Array {
  return Int32Array.from({ length: to }, (_, i) => Math.floor(((2 * i + 1) * from) / (2 * to)));
}

/** Resizes `depth` masks from `first` on, straight into a new stack of the same layout and type. */
export function sampleStack<Data extends MaskData>(
  { data, layout }: MaskStack<Data>,
  from: StackShape,
  { width, height }: Size,
  first: number,
  depth: number,
): MaskStack<Data> {
  // A Node Buffer is a Uint8Array whose own constructor is deprecated.
  const Type = (data instanceof Uint8Array ? Uint8Array : data.constructor) as new (length: number) => Data;
  const resized = new Type(depth * height * width);
  const columns = nearestExact(from.width, width);
  const rows = nearestExact(from.height, height);
  if (layout === 'nhw') {
    for (let mask = 0; mask < depth; mask++) {
      for (let y = 0; y < height; y++) {
        const source = ((first + mask) * from.height + rows[y]) * from.width;
        const target = (mask * height + y) * width;
        if (y > 0 && rows[y] === rows[y - 1]) resized.copyWithin(target, target - width, target);
        else for (let x = 0; x < width; x++) resized[target + x] = data[source + columns[x]];
      }
    }
    return { data: resized, dims: [depth, height, width], layout };
  }
  let target = 0;
  for (const row of rows) {
    for (const column of columns) {
      const source = (row * from.width + column) * from.depth + first;
      for (let mask = 0; mask < depth; mask++) resized[target++] = data[source + mask];
    }
  }
  return { data: resized, dims: [height, width, depth], layout };
}
