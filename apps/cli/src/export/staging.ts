import { existsSync, realpathSync } from 'node:fs';
import { mkdir, rm } from 'node:fs/promises';
import { dirname, sep } from 'node:path';
import { MasklineError } from '@maskline/core';
import { writing } from '@maskline/loader/engine';
import { type CocoPaths, cocoPaths } from '../coco-paths.js';
import { asideFolder, settleSwap, stagingFolder, swapIn } from './swap.js';

export interface Destination {
  readonly out: string;
  readonly overwrite?: boolean;
  /** Every file that the export reads. */
  readonly sources: () => Iterable<string>;
}

const refuse = (reason: string, file: string): MasklineError =>
  new MasklineError('OUTPUT_EXISTS', reason, { stage: 'export', file, kind: 'usage' });

/** Lets `write` fill a hidden folder, and then puts its files in the place of any earlier export. */
export async function writeStaged<T>(destination: Destination, write: (paths: CocoPaths) => Promise<T>): Promise<T> {
  const { out } = destination;
  const folder = stagingFolder(out);
  const tidy = (): Promise<void> =>
    writing(out, () => {
      settleSwap(out);
      return rm(folder, { recursive: true, force: true });
    });
  protectSources([folder, asideFolder(out)].filter(existsSync), destination);
  await tidy();
  checkReplaceable(destination);
  try {
    const staged = cocoPaths(folder);
    await writing(out, () => mkdir(staged.images, { recursive: true }));
    const result = await write(staged);
    // Something may have come meanwhile.
    if (!destination.overwrite) checkReplaceable(destination);
    await writing(out, () => swapIn(out));
    return result;
  } finally {
    await tidy();
  }
}

function checkReplaceable(destination: Destination): void {
  const { annotations, images } = cocoPaths(destination.out);
  const taken = [annotations, images].filter(existsSync);
  if (taken.length > 0 && !destination.overwrite) {
    throw refuse('this exists already; give another --out, or --overwrite to replace it', taken[0]);
  }
  protectSources(taken, destination);
}

function protectSources(taken: readonly string[], { sources }: Destination): void {
  if (taken.length === 0) return;
  const doomed = taken.map((path) => realpathSync(path) + sep);
  for (const source of sources()) {
    // A link is lost with its folder, and also with its target.
    const places = [source, dirname(source)].filter(existsSync).map((path) => realpathSync(path) + sep);
    if (places.some((place) => doomed.some((path) => place.startsWith(path)))) {
      throw refuse('the export would replace its own source; give another --out', source);
    }
  }
}
