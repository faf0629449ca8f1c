// Reads one image's labels back from a batch of any format, so that what is drawn is what a model would get.
import type { BatchData, Box, Category, Size } from '@maskline/core';
import { xyxyAt } from '@maskline/core/plugin';
import { createRuns, fromBitmap, rectangleCorners, type Runs, runsBox } from '@maskline/masks';

/** An instance, or a class of a class map. */
export interface Figure {
  /** The index into the categories. */
  readonly label: number;
  readonly crowd: boolean;
  readonly stuff: boolean;
  readonly box: Box;
  /** Of its rotated box. */
  readonly corners?: readonly number[];
  /** At the batch's mask stride. */
  readonly mask?: Runs;
  readonly keypoints?: ArrayLike<number>;
}

export function figuresOf(batch: BatchData, image: number, categories: readonly Category[]): Figure[] {
  const { format, rotatedBoxes, keypoints, classMap } = batch;
  const [height, width] = batch.sizes.data.subarray(2 * image);
  const [first, end] = batch.offsets.data.subarray(image);
  const indexOf = (label: number): number =>
    format.labels === 'id' ? categories.findIndex(({ id }) => id === label) : label - Number(format.labels !== 'index');
  const figures = Array.from({ length: end - first }, (_, position): Figure => {
    const instance = first + position;
    return {
      label: indexOf(batch.labels.data[instance]),
      crowd: batch.crowd.data[instance] === 1,
      stuff: batch.stuff?.data[instance] === 1,
      box: xyxyAt(batch.boxes.data, instance, format.boxes, { width, height }),
      corners: rotatedBoxes && rectangleCorners(rotatedBoxes.data.subarray(5 * instance)),
      mask: maskOf(batch, instance, image, position),
      keypoints: keypoints && rowOf(keypoints, instance),
    };
  });
  if (!classMap || figures.some(({ mask }) => mask)) return figures;
  const map = rowOf(classMap, image);
  const regions = [...new Set(map)].flatMap((label) => {
    if (label === format.ignoreLabel || indexOf(label) < 0) return [];
    const mask = whereEqual(map, label, maskSize(batch));
    return { label: indexOf(label), crowd: false, stuff: true, box: runsBox(mask)!, mask };
  });
  return [...regions, ...figures.filter(({ stuff }) => !stuff)];
}

function maskOf(batch: BatchData, instance: number, image: number, position: number): Runs | undefined {
  const { masks, maskBits, maskRuns, maskOffsets, instanceMap } = batch;
  const size = maskSize(batch);
  if (maskRuns) return createRuns(maskRuns.data.subarray(...maskOffsets!.data.subarray(instance, instance + 2)), size);
  if (masks) return fromBitmap(rowOf(masks, instance), size);
  if (maskBits) {
    const bytes = rowOf(maskBits, instance);
    const bitAt = (x: number, y: number): number => (bytes[y * maskBits.dims[2] + (x >> 3)] >> (x & 7)) & 1;
    const bitmap = new Uint8Array(size.width * size.height);
    return fromBitmap(
      bitmap.map((_, at) => bitAt(at % size.width, Math.floor(at / size.width))),
      size,
    );
  }
  return instanceMap && whereEqual(rowOf(instanceMap, image), position + 1, size);
}

function maskSize({ format: { canvas, maskStride } }: BatchData): Size {
  return { width: Math.ceil(canvas.width / maskStride), height: Math.ceil(canvas.height / maskStride) };
}

const whereEqual = (map: Int32Array, value: number, size: Size): Runs =>
  fromBitmap(
    map.map((each) => Number(each === value)),
    size,
  );

function rowOf<Data extends Int32Array | Uint8Array | Float32Array>(
  { data, dims }: { readonly data: Data; readonly dims: readonly number[] },
  row: number,
): Data {
  const length = data.length / dims[0];
  return data.subarray(row * length, (row + 1) * length) as Data;
}
