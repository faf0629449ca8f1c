import { SIZE_BINS } from './shared.js';

export const clamp = (value: number, least: number, most: number): number => Math.max(Math.min(value, most), least);

export const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);

const GROUPED = new Intl.NumberFormat('en');

export const grouped = (count: number): string => GROUPED.format(count);

export const counted = (count: number, noun: string): string => `${grouped(count)} ${noun}${count === 1 ? '' : 's'}`;

/** Neither a few nor nearly all are rounded away. */
export function percent(part: number, whole: number): string {
  if (whole === 0) return '–';
  const share = Math.round((100 * part) / whole);
  return share === 0 && part > 0 ? '<1%' : share === 100 && part < whole ? '>99%' : `${share}%`;
}

export const SIZE_NAMES = SIZE_BINS.map((start, bin) =>
  bin + 1 < SIZE_BINS.length ? `${start}–${SIZE_BINS[bin + 1]}` : `${start}+`,
);
