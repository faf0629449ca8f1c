import { fillMask, type Sample } from '@maskline/core';
import { isVoid } from '@maskline/core/plugin';
import { toBitmap } from '@maskline/masks';
import { encode } from 'fast-png';

export const V = 'void';

/** A PNG from rows of levels, of colours, or of indices into a palette. */
export function mapOf(rows: (number | number[])[][], palette?: number[][]) {
  const values = rows.flat(2);
  const [width, height] = [rows[0].length, rows.length];
  const isDeep = values.some((value) => value > 255);
  const data = isDeep ? Uint16Array.from(values) : Uint8Array.from(values);
  return encode({ width, height, data, depth: isDeep ? 16 : 8, channels: values.length / (width * height), palette });
}

/** Row by row, the key of the one instance at each pixel, `V` for void, or null. */
export function painted(sample: Sample, key: 'categoryId' | 'id' | 'label' = 'categoryId') {
  const pixels = new Array<unknown>(sample.width * sample.height).fill(null);
  for (const instance of sample.instances) {
    toBitmap(fillMask(instance.mask!, sample)).forEach((isSet, i) => {
      if (isSet) pixels[i] = pixels[i] !== null ? 'overlap' : isVoid(instance) ? V : instance[key];
    });
  }
  return pixels;
}
