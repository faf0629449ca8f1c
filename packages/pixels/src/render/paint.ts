import { count, type PictureLayer, type Sample } from '@maskline/core';
import type { Decoded } from '../decode/decoded.js';
import { copyPicture } from './copy-picture.js';
import type { Heap } from './heap.js';
import { type PlacedPixels, placePixels } from './placed-pixels.js';
import { preshrink } from './preshrink.js';
import { Stack } from './stack.js';
import { type RenderTarget, writeStrips } from './strips.js';

/** Renders a sample whose pictures are decoded. Nothing here may wait: all renders of a thread share one heap. */
export function paint(
  heap: Heap,
  sample: Sample,
  decoded: ReadonlyMap<PictureLayer, Decoded>,
  target: RenderTarget,
): void {
  const started = performance.now();
  const pixels = new Map<PictureLayer, PlacedPixels>();
  const freeCopy = ({ data: { buffer } }: PlacedPixels, picture: Decoded): void => {
    if (buffer !== picture.data.buffer) heap.memory.free(buffer);
  };
  for (const [layer, picture] of decoded) {
    const placed = placePixels(heap.memory, layer, picture);
    const shrunk = preshrink(heap, placed);
    if (shrunk !== placed) freeCopy(placed, picture);
    pixels.set(layer, shrunk);
  }
  heap.reset();
  const [only] = decoded;
  // The caller may edit a raw picture between two renders.
  if (decoded.size === 1 && only[0].picture.kind === 'encoded') heap.noteUse(only[1].data);
  const pixelsOf = (layer: PictureLayer): PlacedPixels => pixels.get(layer)!;
  if (!copyPicture(heap, sample, pixelsOf, target)) {
    writeStrips(heap, new Stack(heap, sample.layers, sample, pixelsOf).simplest(), sample, target);
  }
  for (const [layer, picture] of decoded) freeCopy(pixels.get(layer)!, picture);
  count(sample.context.tally.milliseconds, 'render', performance.now() - started);
}
