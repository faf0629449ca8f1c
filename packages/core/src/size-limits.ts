import { type ErrorDetails, MasklineError } from './errors.js';
import type { Size } from './geometry.js';

/** The most pixels in a picture, or in a sample that is rendered or whose masks are filled: 16,384 squared. */
export const MAX_PIXELS = 2 ** 28;

/** The most in a picture that is read only by region: what COCO's runs can cover, about 46,340 squared. */
export const MAX_DESCRIBED_PIXELS = 2 ** 31 - 1;

export function expectWholeSize({ width, height }: Size, details: ErrorDetails): void {
  if (Number.isSafeInteger(width) && Number.isSafeInteger(height) && width >= 1 && height >= 1) return;
  const reason = `sides must be positive integers, not ${width}x${height}`;
  throw new MasklineError('BAD_SIZE', reason, { kind: 'usage', ...details, actual: { width, height } });
}

/** Call it before making pixels or runs of this size. A sample that is only described may be larger. */
export function expectWithinPixelLimit({ width, height }: Size, details: ErrorDetails = {}, limit = MAX_PIXELS): void {
  if (width * height <= limit) return;
  const wayOut =
    limit === MAX_PIXELS ? 'use a smaller size, or tiles' : 'cut it into smaller files, and open those with `tiles`';
  const reason = `${width}x${height} is past the limit of ${limit} pixels; ${wayOut}`;
  const actual = { width, height };
  throw new MasklineError('TOO_MANY_PIXELS', reason, { kind: 'run', ...details, expected: limit, actual });
}
