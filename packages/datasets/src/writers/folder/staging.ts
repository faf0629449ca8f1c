import { existsSync, realpathSync } from 'node:fs';
import { mkdir, rm } from 'node:fs/promises';
import { dirname, join, sep } from 'node:path';
import { MasklineError } from '@maskline/core';
import { writing } from '@maskline/core/engine';
import { STAGE } from '../options.js';
import { COCO_LAYOUT, holdsExport, type Layout, LAYOUTS } from './layouts.js';
import { asideFolder, settleSwap, stagingFolder, swapIn } from './swap.js';

export interface Destination {
  readonly out: string;
  readonly layout: Layout;
  readonly overwrite: boolean;
  /** The files that the export reads. */
  readonly sources: () => AsyncIterable<string>;
  /** Whether the file of labels is among them. */
  readonly knowsSources: boolean;
}

const refuse = (reason: string, file: string): MasklineError =>
  new MasklineError('OUTPUT_EXISTS', reason, { stage: STAGE, file, kind: 'usage' });

/** Lets `write` fill a hidden folder, and then puts its files in the place of any earlier export. */
export async function writeStaged<T>(destination: Destination, write: (folder: string) => Promise<T>): Promise<T> {
  const { out, layout } = destination;
  const folder = stagingFolder(out);
  const tidy = (): Promise<void> =>
    writing(out, () => {
      settleSwap(out);
      return rm(folder, { recursive: true, force: true });
    });
  await protectSources([folder, asideFolder(out)].filter(existsSync), destination);
  await tidy();
  await entriesToReplace(destination);
  try {
    await writing(out, () => mkdir(folder, { recursive: true }));
    const result = await write(folder);
    // Again, since something may have come meanwhile.
    const replaced = await entriesToReplace(destination);
    await writing(out, () => swapIn(out, layout, replaced));
    return result;
  } finally {
    await tidy();
  }
}

const entriesOf = ({ index, folders }: Layout): string[] => [index, ...folders];

/** What is in the way, and an earlier export of another layout, whose labels would otherwise meet the new images. */
async function entriesToReplace(destination: Destination): Promise<string[]> {
  const { out, layout, overwrite, knowsSources } = destination;
  const exported: string[] = [];
  for (const each of LAYOUTS) if (await holdsExport(out, each)) exported.push(...entriesOf(each));
  const taken = [...new Set([...entriesOf(layout), ...exported])].filter((name) => existsSync(join(out, name)));
  const paths = taken.map((name) => join(out, name));
  if (taken.length > 0 && !overwrite) {
    throw refuse('this exists already; give another `out`, or `overwrite` to replace it', paths[0]);
  }
  await protectSources(paths, destination);
  // Such labels may be the very ones that are being converted.
  const mayGo = knowsSources && layout === COCO_LAYOUT ? entriesOf(layout) : exported;
  const foreign = taken.find((name) => !mayGo.includes(name));
  if (foreign === undefined) return taken;
  throw refuse('no export wrote this, so it is not replaced; remove it, or give another `out`', join(out, foreign));
}

async function protectSources(taken: readonly string[], { sources }: Destination): Promise<void> {
  if (taken.length === 0) return;
  const doomed = taken.map((path) => realpathSync(path) + sep);
  for await (const source of sources()) {
    // A link is lost with its folder, and also with its target.
    const places = [source, dirname(source)].filter(existsSync).map((path) => realpathSync(path) + sep);
    if (places.some((place) => doomed.some((path) => place.startsWith(path)))) {
      throw refuse('the export would replace its own source; give another `out`', source);
    }
  }
}
