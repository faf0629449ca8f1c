// Class maps drawn as text: a digit is a label, `?` is void or ignored, and `.` is no segment.
import { collator } from '@maskline/collate';
import { type BatchData, createSample, type Sample } from '@maskline/core';
import { fromBitmap } from '@maskline/masks';

/** Its picture is white. Labels are stuff, unless `things` has them. */
export function sceneOf(rows: readonly string[], { things = '', categoryId = (label: number) => label } = {}): Sample {
  const size = { width: rows[0].length, height: rows.length };
  const marks = [...rows.join('')];
  const instances = [...new Set(marks)]
    .filter((mark) => mark !== '.')
    .sort()
    .map((mark) => {
      const shape = fromBitmap(
        Uint8Array.from(marks, (each) => Number(each === mark)),
        size,
      );
      if (mark === '?') return { label: 0, crowd: true, stuff: true, shape };
      return { label: Number(mark), categoryId: categoryId(Number(mark)), stuff: !things.includes(mark), shape };
    });
  const data = new Uint8Array(3 * marks.length).fill(255);
  return createSample({ picture: { kind: 'raw', ...size, data }, instances });
}

export async function batchOf(samples: readonly Sample[], options = {}): Promise<BatchData> {
  const batches = collator({ classMap: true, ...options });
  const prepared = await Promise.all(samples.map((sample) => batches.prepare(sample)));
  return batches.assemble(prepared, (_name, length, zeroed) => new Uint8Array(length).fill(zeroed ? 0 : 9));
}

export function drawn({ classMap, format }: BatchData, image = 0): string[] {
  const [, height, width] = classMap!.dims;
  return Array.from({ length: height }, (_, y) => {
    const row = classMap!.data.subarray((image * height + y) * width, (image * height + y + 1) * width);
    return Array.from(row, (value) => (value === format.ignoreLabel ? '?' : value)).join('');
  });
}
