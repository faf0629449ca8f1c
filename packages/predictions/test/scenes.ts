import { createRandom, type Random, type Size } from '@maskline/core';
import { encodeCounts, fromBitmap } from '@maskline/masks';
import type { TileResult } from '@maskline/predictions';

export type Window = TileResult['tile'];

export const SEEDED = { seed: 16, numRuns: 100 };

/** An object as a function of its pixels. */
export type Figure = (x: number, y: number) => boolean;

export const block =
  (left: number, top: number, right: number, bottom: number): Figure =>
  (x, y) =>
    x >= left && x < right && y >= top && y < bottom;

export function bitmapOf(figure: Figure, { width, height }: Size): Uint8Array {
  return new Uint8Array(width * height).map((_, at) => +figure(at % width, Math.floor(at / width)));
}

/** A perfect result for a figure, worked out pixel by pixel. None if it is empty. */
export function resultsOf(figure: Figure, size: Size) {
  const bitmap = bitmapOf(figure, size);
  const places = [...bitmap.keys()].filter((at) => bitmap[at]);
  if (places.length === 0) return [];
  const [xs, ys] = [places.map((at) => at % size.width), places.map((at) => Math.floor(at / size.width))];
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  const bbox: Window = [left, top, Math.max(...xs) + 1 - left, Math.max(...ys) + 1 - top];
  const counts = encodeCounts(fromBitmap(bitmap, size).counts);
  const segmentation = { size: [size.height, size.width] as [number, number], counts };
  return [{ image_id: 1, category_id: 1, score: 1, bbox, segmentation }];
}

/** What a perfect model finds of each figure in each tile. */
export function fragmentsOf(figures: readonly Figure[], tiles: readonly Window[], size: Size): TileResult[] {
  return tiles.flatMap((tile) => {
    const inTile = block(...tile);
    const found = figures.flatMap((figure) => resultsOf((x, y) => inTile(x, y) && figure(x, y), size));
    return found.map((result) => ({ ...result, tile }));
  });
}

export function gridOf({ width, height }: Size, side: number, overlap: number): Window[] {
  const starts = (length: number, from = 0): number[] =>
    from + side >= length ? [Math.max(length - side, 0)] : [from, ...starts(length, from + side - overlap)];
  return starts(height).flatMap((y) => starts(width).map((x): Window => [x, y, x + side, y + side]));
}

/** Boxes in heaps, as a detector gives them. Coordinates and scores are coarse, so there are ties. */
export function heapedBoxes(seed: number, count: number) {
  const random = createRandom(seed);
  const heaps = Array.from({ length: 1 + (count >> 3) }, () => [random.integer(-20, 200), random.integer(-20, 200)]);
  const boxes = Array.from({ length: count }, () => {
    const [x, y] = heaps[random.integer(0, heaps.length - 1)].map((at) => at + random.integer(0, 6));
    const most = random.chance(0.05) ? 150 : 20;
    return [x, y, x + random.integer(0, most), y + random.integer(0, most)];
  });
  const scores = boxes.map(() => random.integer(0, 16) / 16);
  return { boxes: boxes.flat(), scores, labels: boxes.map(() => random.integer(0, 2)) };
}

export const noise = (random: Random, length: number): number[] =>
  Array.from({ length }, () => Math.fround(random.between(-1, 1)));
