// Ids, numbers and flags as annotation tools write them.
import type { Id } from '../ids.js';

/** An id, or `undefined` for a value that cannot be one. */
export function toId(value: unknown): Id | undefined {
  if (typeof value === 'number') return Number.isFinite(value) ? value : undefined;
  return typeof value === 'string' || typeof value === 'bigint' ? value : undefined;
}

const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;

/** A number, also where a converter left it in quotes. NaN for anything else. */
export function toNumber(value: unknown): number {
  if (typeof value === 'number') return value;
  return typeof value === 'string' && DECIMAL.test(value.trim()) ? Number(value) : NaN;
}

/** A yes or no as tools write it, or `undefined` for anything else. */
export function toFlag(value: unknown): boolean | undefined {
  if (value == null || value === 0) return false;
  const text = typeof value === 'boolean' ? String(value) : String(toId(value)).toLowerCase();
  return ['1', 'true'].includes(text) ? true : ['0', 'false', ''].includes(text) ? false : undefined;
}
