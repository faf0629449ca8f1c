import type { Size } from '@maskline/core';

/** Enough decimals for a thousandth of a pixel. */
const scaleFor = (side: number): number => 10 ** Math.max(6, String(side).length + 3);

const sideOf = (index: number, { width, height }: Size): number => (index % 2 === 0 ? width : height);

/** x, y pairs as fractions of the image. With `up`, none reads back as less than it was: fillers round a tie up. */
export function toFractions(values: readonly number[], size: Size, rounding: 'nearest' | 'up' = 'nearest'): number[] {
  const scales = [scaleFor(size.width), scaleFor(size.height)];
  return values.map((value, index) => {
    const [side, scale] = [sideOf(index, size), scales[index % 2]];
    const nearest = Math.round((value / side) * scale);
    return (rounding === 'up' && (nearest / scale) * side < value ? nearest + 1 : nearest) / scale + 0;
  });
}

/** What reading makes of fractions. */
export const toPixels = (fractions: readonly number[], size: Size): number[] =>
  fractions.map((fraction, index) => fraction * sideOf(index, size));

export const clampToImage = (values: readonly number[], size: Size): number[] =>
  values.map((value, index) => Math.min(Math.max(value, 0), sideOf(index, size)));

const DECIMAL = new Intl.NumberFormat('en-US', { maximumFractionDigits: 12, useGrouping: false });

/** Never with an exponent. */
export const showNumber = (value: number): string => (Math.abs(value) < 1e-6 ? DECIMAL.format(value) : String(value));
