// An export is two entries of a folder, so no one rename replaces it. Four do, and between any two of them
// one export is whole: the new one in `staged`, then the earlier one in `aside`, then the new one in `final`.
import { existsSync, mkdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { cocoPaths } from '../coco-paths.js';

export const stagingFolder = (out: string): string => join(out, '.partial-export');

export const asideFolder = (out: string): string => join(out, '.earlier-export');

const placesIn = (out: string) => ({
  final: cocoPaths(out),
  staged: cocoPaths(stagingFolder(out)),
  aside: cocoPaths(asideFolder(out)),
});

function moveIfThere(from: string, to: string): void {
  if (existsSync(from)) renameSync(from, to);
}

/** Synchronous, so that the gap is short. The annotations leave first and come last, so they never meet other images. */
export function swapIn(out: string): void {
  const { final, staged, aside } = placesIn(out);
  mkdirSync(asideFolder(out));
  moveIfThere(final.annotations, aside.annotations);
  moveIfThere(final.images, aside.images);
  renameSync(staged.images, final.images);
  renameSync(staged.annotations, final.annotations);
}

/** Undoes a swap that failed or was killed halfway. Afterwards all that is not needed lies in the staging folder. */
export function settleSwap(out: string): void {
  if (!existsSync(asideFolder(out))) return;
  const { final, staged, aside } = placesIn(out);
  if (!existsSync(final.annotations)) {
    if (existsSync(staged.annotations) && !existsSync(staged.images)) moveIfThere(final.images, staged.images);
    moveIfThere(aside.images, final.images);
    moveIfThere(aside.annotations, final.annotations);
  }
  // Not deleted where it is, or a kill could leave half of it to be put back.
  mkdirSync(stagingFolder(out), { recursive: true });
  renameSync(asideFolder(out), join(stagingFolder(out), 'replaced'));
}
