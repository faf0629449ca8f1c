import { MasklineError, type Shape, type Size } from '@maskline/core';
import { readPolygons } from './read-polygons.js';
import { readRle } from './read-rle.js';
import { isList, show, type Warn } from './values.js';

const ignore: Warn = () => {};

/**
 * Reads a COCO `segmentation` in any of its three forms, for an image of `size`. Gives `undefined` if there is no mask.
 * What has one clear meaning is repaired and passed to `warn`; the rest throws a MasklineError.
 */
export function readSegmentation(segmentation: unknown, size: Size, warn: Warn = ignore): Shape | undefined {
  if (isList(segmentation)) {
    // pycocotools' `encode` and `frPyObjects` return a list, which scripts often store as it is.
    const first = segmentation[0];
    if (segmentation.length !== 1 || typeof first !== 'object' || first === null || isList(first)) {
      return readPolygons(segmentation, warn);
    }
    warn('WRAPPED_RLE', 'the RLE is inside a list; it is read without it');
    return readRle(first, size, warn);
  }
  if (segmentation === undefined || segmentation === null || segmentation === '') return undefined;
  if (typeof segmentation === 'object') return readRle(segmentation, size, warn);
  const expected = 'a list of polygons or an RLE with size and counts';
  const actual = show(segmentation);
  throw new MasklineError('BAD_SEGMENTATION', `a segmentation must be ${expected}, but is ${actual}`, {
    expected,
    actual,
  });
}
