import { MasklineError, type Size } from '@maskline/core';
import { locateError } from '@maskline/core/plugin';
import { createRuns, decodeCounts, type Runs } from '@maskline/masks';
import { isList, show, showItems, unquoted, type Warn } from './values.js';

/** Reads a plain or compressed RLE. One with no runs at all stands for no mask. */
export function readRle(rle: { counts?: unknown; size?: unknown }, size: Size, warn: Warn): Runs | undefined {
  const { counts } = rle;
  if (typeof counts !== 'string' && !isList(counts)) {
    if (Object.keys(rle).length === 0) return undefined;
    const expected = 'a string or a list of numbers';
    const actual = show(counts);
    throw new MasklineError('BAD_RLE', `an RLE's counts must be ${expected}, but are ${actual}`, { expected, actual });
  }
  if (counts.length === 0) return undefined;
  checkRleSize(unquoted(rle.size), size);
  try {
    const lengths =
      typeof counts === 'string' ? decodeCounts(unwrap(counts, warn)) : (unquoted(counts) as ArrayLike<number>);
    const runs = createRuns(lengths, size);
    warnIfShort(lengths, size, warn);
    return runs;
  } catch (error) {
    throw locateError(error, {});
  }
}

export function checkRleSize(stated: unknown, { width, height }: Size): void {
  if (isList(stated) && stated.length === 2 && stated[0] === height && stated[1] === width) return;
  const expected = [height, width];
  if (!isList(stated) || stated.length !== 2 || typeof stated[0] !== 'number' || typeof stated[1] !== 'number') {
    const actual = showItems(stated);
    const reason = `an RLE's size must be the numbers [height, width], here [${height}, ${width}], but is ${actual}`;
    throw new MasklineError('BAD_RLE', reason, { expected, actual });
  }
  const actual = [stated[0], stated[1]];
  const advice =
    stated[0] === width && stated[1] === height
      ? 'height and width look swapped; COCO writes [height, width]'
      : 'the mask was drawn on an image of another size';
  const reason = `the RLE's size is [${actual.join(', ')}], but the image is ${height} high and ${width} wide: ${advice}`;
  throw new MasklineError('SIZE_MISMATCH', reason, { expected, actual });
}

/** Python's `str(counts)` gives `b'...'` with backslashes doubled. A true RLE string never holds a quote. */
function unwrap(counts: string, warn: Warn): string {
  if (counts.length < 3 || !counts.startsWith("b'") || !counts.endsWith("'")) return counts;
  warn('BYTES_REPR', "the RLE string is Python's b'...' form; it is unwrapped (write counts.decode() to avoid this)");
  return counts.slice(2, -1).replaceAll('\\\\', '\\');
}

function warnIfShort(lengths: ArrayLike<number>, { width, height }: Size, warn: Warn): void {
  let total = 0;
  for (let index = 0; index < lengths.length; index++) total += lengths[index];
  if (total === width * height) return;
  warn('SHORT_RUNS', `the runs cover ${total} of ${width * height} pixels; the rest is taken as background`);
}
