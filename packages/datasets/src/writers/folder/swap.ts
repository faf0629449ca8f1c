// An export is several entries of a folder, so no one rename replaces it. Between any two of the renames that do,
// one export is whole: the new one in `staged`, then the earlier one in `aside`, then the new one in its place.
import { existsSync, mkdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { type Layout, LAYOUTS } from './layouts.js';

export const stagingFolder = (out: string): string => join(out, '.partial-export');

export const asideFolder = (out: string): string => join(out, '.earlier-export');

const INDEXES = LAYOUTS.map(({ index }) => index);
const ENTRIES = [...INDEXES, ...new Set(LAYOUTS.flatMap(({ folders }) => folders))];

function moveAll(names: readonly string[], from: string, to: string): void {
  for (const name of names) if (existsSync(join(from, name))) renameSync(join(from, name), join(to, name));
}

/** Synchronous, so that the gap is short. An index leaves first and comes last, so it never meets other images. */
export function swapIn(out: string, { index, folders }: Layout, replaced: readonly string[]): void {
  mkdirSync(asideFolder(out));
  const leaving = ENTRIES.filter((name) => replaced.includes(name));
  moveAll(leaving, out, asideFolder(out));
  moveAll([...folders, index], stagingFolder(out), out);
}

/** Undoes a swap that failed or was killed halfway. Afterwards all that is not needed lies in the staging folder. */
export function settleSwap(out: string): void {
  const [staged, aside] = [stagingFolder(out), asideFolder(out)];
  if (!existsSync(aside)) return;
  const unfinished = LAYOUTS.find(({ index }) => existsSync(join(staged, index)));
  if (unfinished || !INDEXES.some((index) => existsSync(join(out, index)))) {
    const arrived = unfinished?.folders.filter((name) => !existsSync(join(staged, name)));
    moveAll(arrived ?? [], out, staged);
    moveAll(ENTRIES.toReversed(), aside, out);
  }
  // Not deleted where it is, or a kill could leave half of it to be put back.
  mkdirSync(staged, { recursive: true });
  renameSync(aside, join(staged, 'replaced'));
}
