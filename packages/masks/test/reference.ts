import { encodeCounts, iouMatrix, type Runs, runsArea, runsBox, type Size } from '@maskline/masks';
import fc from 'fast-check';

/** A mask as a function of its pixels, which is slow and plainly right. */
export interface Picture extends Size {
  at(x: number, y: number): boolean;
}

/** Canonical runs, pixel by pixel. */
export function slowRuns({ width, height, at }: Picture): Runs {
  const counts = [0];
  for (let x = 0; x < width; x++) {
    for (let y = 0; y < height; y++) {
      if (at(x, y) !== (counts.length % 2 === 0)) counts.push(0);
      counts[counts.length - 1]++;
    }
  }
  return { width, height, counts: Int32Array.from(counts) };
}

export function slowBitmap({ width, height, at }: Picture): Uint8Array {
  return Uint8Array.from({ length: width * height }, (_, index) => +at(index % width, Math.floor(index / width)));
}

/** From rows of `#` and `.`. */
export function drawn(...rows: string[]): Runs {
  return slowRuns({ width: rows[0].length, height: rows.length, at: (x, y) => rows[y][x] === '#' });
}

export const sizes = fc.record({ width: fc.integer({ min: 1, max: 40 }), height: fc.integer({ min: 1, max: 20 }) });

/** Noise in blocks of some size, from empty to full. */
export function picturesOf({ width, height }: Size): fc.Arbitrary<Picture> {
  const block = fc.constantFrom(1, 1, 2, 5, 30);
  return fc
    .tuple(fc.nat(), fc.constantFrom(0, 0.1, 0.5, 0.5, 0.8, 1), block, block)
    .map(([seed, share, wide, high]) => {
      const noise = (x: number, y: number) => Math.abs(Math.sin(seed + 12.9898 * x + 78.233 * y) * 43758.5453) % 1;
      const inside = (x: number, y: number) => x >= 0 && y >= 0 && x < width && y < height;
      return { width, height, at: (x, y) => inside(x, y) && noise(Math.floor(x / wide), Math.floor(y / high)) < share };
    });
}

export const pictures = sizes.chain(picturesOf);

export const SEEDED = { seed: 1, numRuns: 300 };

export function thrownBy(action: () => unknown): Error & { code?: string } {
  try {
    action();
  } catch (error) {
    return error as Error;
  }
  throw new Error('Nothing was thrown.');
}

/** In the form that peers/coco_masks.py prints. */
export function describeMasks(masks: Runs[]) {
  const crowd = masks.map((_, index) => index % 2);
  return {
    counts: masks.map((runs) => encodeCounts(runs.counts)),
    areas: masks.map(runsArea),
    boxes: masks.map((runs) => runsBox(runs) ?? [0, 0, 0, 0]).map(([x1, y1, x2, y2]) => [x1, y1, x2 - x1, y2 - y1]),
    iou: Array.from(iouMatrix(masks, masks, crowd)),
  };
}
