import { MasklineError, type Size } from '@maskline/core';
import { createRuns, type Runs } from '@maskline/masks';
import { decodeIndexMap } from '@maskline/pixels';

/** VOC's outline around objects, which belongs to none. */
const VOID = 255;

/** The masks of a PNG in which the value n marks the nth object. An object that it lacks gets none. */
export async function readInstanceMap(file: string, objects: number, declared: Size): Promise<(Runs | undefined)[]> {
  const { width, height, data } = await decodeIndexMap(file);
  if (declared.width > 0 && (declared.width !== width || declared.height !== height)) {
    const reason = `the instance map is ${width}x${height}, but the image is ${declared.width}x${declared.height}`;
    throw new MasklineError('SIZE_MISMATCH', reason, { file });
  }
  const voidValue = data instanceof Uint16Array && objects >= VOID ? 0 : VOID;
  // For each value, the places where it starts and stops, column by column.
  const edges = Array.from({ length: objects + 1 }, (): number[] => []);
  let current = 0;
  for (let x = 0; x < width; x++) {
    for (let y = 0; y < height; y++) {
      const stored = data[y * width + x];
      const value = stored === voidValue ? 0 : stored;
      if (value === current) continue;
      if (value > objects) {
        const reason = `the instance map has the value ${value}, but the XML file has ${objects} objects`;
        throw new MasklineError('BAD_INSTANCE_MAP', reason, { file, expected: objects, actual: value });
      }
      edges[current].push(x * height + y);
      edges[value].push(x * height + y);
      current = value;
    }
  }
  return edges.slice(1).map((places) => {
    if (places.length === 0) return undefined;
    const counts = [...places, width * height].map((place, i) => place - (places[i - 1] ?? 0));
    return createRuns(counts, { width, height });
  });
}
