import { toNumber } from '@maskline/core/plugin';

/** Told of each repair. The code is stable. */
export type Warn = (code: string, message: string) => void;

/** An array or a typed array. */
export function isList(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || (ArrayBuffer.isView(value) && 'length' in value);
}

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !isList(value);

/** Absent, null or an empty list: the ways that tools write "none". */
export const isAbsent = (value: unknown): boolean => value == null || (isList(value) && value.length === 0);

/** A list whose numbers a converter left in quotes, with numbers in their place. Anything else comes back as it is. */
export function unquoted(list: unknown): unknown {
  if (!Array.isArray(list) || !list.some((value) => typeof value === 'string')) return list;
  return list.map((value: unknown) => (Number.isNaN(toNumber(value)) ? value : toNumber(value)));
}

const MOST_ITEMS_SHOWN = 8;
const LONGEST_SHOWN = 40;

/** A short account of a value from a file, which may be huge. */
export function show(value: unknown): string {
  if (isList(value)) return `a list of ${value.length}`;
  if (typeof value === 'object' && value !== null) return 'an object';
  if (typeof value !== 'string') return String(value);
  return JSON.stringify(value.length > LONGEST_SHOWN ? `${value.slice(0, LONGEST_SHOWN)}...` : value);
}

/** As `show`, but a short list is spelled out. */
export const showItems = (value: unknown): string =>
  isList(value) && value.length <= MOST_ITEMS_SHOWN ? `[${Array.from(value, show).join(', ')}]` : show(value);
