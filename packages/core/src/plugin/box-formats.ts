import type { Box, Size } from '@maskline/masks';
import type { BoxFormat } from '../batch.js';

/** One of a flat list of boxes, as xyxy in pixels. `size` is the image's, without a batch's padding. */
export function xyxyAt(boxes: ArrayLike<number>, index: number, format: BoxFormat, size: Size): Box {
  const scale = format.startsWith('relative-') ? [size.width, size.height] : [1, 1];
  const [a, b, c, d] = [0, 1, 2, 3].map((part) => boxes[4 * index + part] * scale[part % 2]);
  const [width, height] = format.endsWith('xyxy') ? [c - a, d - b] : [c, d];
  const [x, y] = format.endsWith('cxcywh') ? [a - width / 2, b - height / 2] : [a, b];
  // An inside-out box, as untrained models give, covers nothing.
  return [x, y, x + Math.max(width, 0), y + Math.max(height, 0)];
}
