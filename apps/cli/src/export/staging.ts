import { existsSync, realpathSync } from 'node:fs';
import { mkdir, rename, rm } from 'node:fs/promises';
import { dirname, join, sep } from 'node:path';
import { MasklineError } from '@maskline/core';
import { type CocoPaths, cocoPaths } from '../coco-paths.js';

export interface Destination {
  readonly out: string;
  readonly overwrite?: boolean;
  /** Every file that the export reads. */
  readonly sources: Iterable<string>;
}

const refuse = (reason: string, file: string): MasklineError =>
  new MasklineError('OUTPUT_EXISTS', reason, { stage: 'export', file, kind: 'usage' });

/** Lets `write` fill a hidden folder, and then moves its files into place, the annotations last. */
export async function writeStaged<T>(destination: Destination, write: (paths: CocoPaths) => Promise<T>): Promise<T> {
  const final = cocoPaths(destination.out);
  checkReplaceable([final.annotations, final.images].filter(existsSync), destination);
  const folder = join(destination.out, '.partial-export');
  const staged = cocoPaths(folder);
  const remove = (path: string): Promise<void> => rm(path, { recursive: true, force: true });
  await remove(folder);
  try {
    await mkdir(staged.images, { recursive: true });
    const result = await write(staged);
    if (destination.overwrite) for (const path of [final.annotations, final.images]) await remove(path);
    await rename(staged.images, final.images);
    await rename(staged.annotations, final.annotations);
    return result;
  } finally {
    await remove(folder);
  }
}

function checkReplaceable(taken: readonly string[], { overwrite, sources }: Destination): void {
  if (taken.length === 0) return;
  if (!overwrite) throw refuse('this exists already; give another --out, or --overwrite to replace it', taken[0]);
  const doomed = taken.map((path) => realpathSync(path) + sep);
  for (const source of sources) {
    // A link is lost with its folder, and also with its target.
    const places = [source, dirname(source)].filter(existsSync).map((path) => realpathSync(path) + sep);
    if (places.some((place) => doomed.some((path) => place.startsWith(path)))) {
      throw refuse('the export would replace its own source; give another --out', source);
    }
  }
}
