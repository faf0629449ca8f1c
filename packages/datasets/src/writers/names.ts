import { parse } from 'node:path';
import type { Sample } from '@maskline/core';

/** On most file systems. */
const MOST_NAME_BYTES = 255;

/** An image from memory may be called anything, such as `<memory>`. */
export function stemFor({ source: { file, picture } }: Sample): string {
  const { name } = parse(file);
  const isOnDisk = picture.kind === 'encoded' && picture.file === file;
  return isOnDisk ? name : name.replace(/[<>:"\\|?*\p{Cc}]/gu, '') || 'image';
}

/** Cuts the stem, between characters, if a name with this suffix and extension would be too long. */
function fit(stem: string, suffix: string, extension: string): string {
  const room = new Uint8Array(Math.max(MOST_NAME_BYTES - Buffer.byteLength(suffix + extension), 0));
  return stem.slice(0, new TextEncoder().encodeInto(stem, room).read) + suffix;
}

/**
 * Gives stems whose names differ even where the file system ignores case and Unicode forms.
 * `namesOf` lists all that a file of this stem and extension takes up.
 */
export function uniqueStems(
  namesOf: (stem: string, extension: string) => string[],
  reserved: readonly string[] = [],
): (stem: string, extension: string) => string {
  const taken = new Set(reserved);
  const lastNumbers = new Map<string, number>();
  return (wanted, extension) => {
    const keysOf = (stem: string): string[] => namesOf(stem, extension).map((name) => name.normalize().toLowerCase());
    let stem = fit(wanted, '', extension);
    const [first] = keysOf(stem);
    let number = lastNumbers.get(first) ?? 1;
    while (keysOf(stem).some((key) => taken.has(key))) stem = fit(wanted, `-${++number}`, extension);
    for (const key of keysOf(stem)) taken.add(key);
    if (number > 1) lastNumbers.set(first, number);
    return stem;
  };
}
