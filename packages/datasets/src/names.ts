import type { Id } from '@maskline/core';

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

/** Absent, null or an empty list: the ways that tools write "none". */
export const isAbsent = (value: unknown): boolean => value == null || (Array.isArray(value) && value.length === 0);

/** A yes or no as tools write it, or `undefined` for anything else. */
export function toFlag(value: unknown): boolean | undefined {
  if (value == null || value === 0) return false;
  const text = typeof value === 'boolean' ? String(value) : String(toId(value)).toLowerCase();
  return ['1', 'true'].includes(text) ? true : ['0', 'false', ''].includes(text) ? false : undefined;
}

/** A class name with one spelling of its accents and spaces, so that names that look alike are alike. */
export const toName = (text: string): string => text.normalize().replace(/\s+/g, ' ').trim();
