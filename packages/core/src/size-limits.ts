import { type ErrorDetails, MasklineError } from './errors.js';
import type { Size } from './geometry.js';

/** The most pixels in a picture, or in a sample that is rendered or whose masks are filled: 16,384 squared. */
export const MAX_PIXELS = 2 ** 28;

export function expectWholeSize({ width, height }: Size, details: ErrorDetails): void {
  if (Number.isSafeInteger(width) && Number.isSafeInteger(height) && width >= 1 && height >= 1) return;
  const reason = `sides must be positive integers, not ${width}x${height}`;
  throw new MasklineError('BAD_SIZE', reason, { kind: 'usage', ...details, actual: { width, height } });
}

/** Call it before making pixels or runs of this size. A sample that is only described may be larger. */
export function expectWithinPixelLimit({ width, height }: Size, details: ErrorDetails = {}): void {
  if (width * height <= MAX_PIXELS) return;
  const reason = `${width}x${height} is past the limit of ${MAX_PIXELS} pixels; use a smaller size, or tiles`;
  const actual = { width, height };
  throw new MasklineError('TOO_MANY_PIXELS', reason, { kind: 'run', ...details, expected: MAX_PIXELS, actual });
}
