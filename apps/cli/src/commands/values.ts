// Parsers for the values of command-line options. Commander reports what they throw as wrong usage.
import { existsSync } from 'node:fs';
import { InvalidArgumentError } from 'commander';

export const integerFrom =
  (least: number, most = Number.MAX_SAFE_INTEGER) =>
  (text: string): number => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    const upTo = most < Number.MAX_SAFE_INTEGER ? ` to ${most}` : '';
    throw new InvalidArgumentError(`Give a whole number from ${least}${upTo}.`);
  };

const UNITS = ['', 'k', 'm', 'g', 't'];

/** Bytes, or a number with a unit: `GB` counts in thousands, and `GiB` and a bare `G` in 1,024s, as Docker's does. */
export function byteCount(text: string): number {
  const [, amount, unit = '', ending] = /^([\d.]+(?:e\d+)?) ?(?:([kmgt])(i?b?)|b)?$/.exec(text.toLowerCase()) ?? [];
  const bytes = Math.floor(Number(amount) * (ending === 'b' ? 1000 : 1024) ** UNITS.indexOf(unit));
  if (bytes >= 1 && Number.isFinite(bytes)) return bytes;
  throw new InvalidArgumentError('Give a number of bytes, or a size such as 2GB or 512MiB.');
}

export function share(text: string): number {
  if (text.trim() !== '' && Number(text) >= 0 && Number(text) <= 1) return Number(text);
  throw new InvalidArgumentError('Give a number from 0 to 1.');
}

export function jsonOrText(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/** `a,b,c`, or a JSON list, for names that hold commas and for ids. */
export function list(text: string): unknown[] {
  const value = jsonOrText(text);
  return Array.isArray(value) ? value : text.split(',').map((item) => item.trim());
}

/** As `list`, or a JSON object. One word with no comma, or a file that exists, is a path. */
export function listOrFile(text: string): unknown {
  const value = jsonOrText(text);
  if (typeof value === 'object') return value;
  return text.includes(',') && !existsSync(text) ? list(text) : text;
}

/** Collects each `KEY=VALUE` of a repeated option into one object. */
export const assignments =
  (parseValue: (text: string) => unknown) =>
  (text: string, earlier: Record<string, unknown> = {}): Record<string, unknown> => {
    const at = text.indexOf('=');
    if (at < 1) throw new InvalidArgumentError('Give KEY=VALUE. Put the dataset before this option, not after it.');
    return { ...earlier, [text.slice(0, at)]: parseValue(text.slice(at + 1)) };
  };
