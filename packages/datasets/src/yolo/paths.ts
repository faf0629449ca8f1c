import { basename, posix, resolve } from 'node:path';
import { MasklineError } from '@maskline/core';
import { groupBy, isAnyImageName, leadsOutside, withSlashes } from '../file-names.js';
import { exists, imagePath, isFile, realPath } from '../files.js';
import { isOtherWordFor, mentionsSplit } from '../readers/split-names.js';
import type { YoloSplit } from './layout.js';

export interface FoundPath {
  readonly path: string;
  /** `written`: as it is. `usual`: by a tool's known habit. `guessed`: by the end of the path. `doubtful`: by less. */
  readonly how: 'written' | 'usual' | 'guessed' | 'doubtful';
}

/** Roboflow writes ../train/images, and CVAT data/train.txt, for what lies beside the file that says so. */
const USUAL_PREFIX = /^(\.\.|data)\//;

const under = (roots: readonly string[], name: string): string | undefined =>
  roots.map((root) => imagePath(root, name)).find(exists);

/** Finds what a path meant on the machine that wrote it: itself, or else its longest end under one of the roots. */
export function findPath(roots: readonly string[], written: string): FoundPath | undefined {
  const name = withSlashes(written);
  const direct = under(roots, name);
  if (direct) return { path: direct, how: 'written' };
  const usual = USUAL_PREFIX.test(name) ? under(roots, name.replace(USUAL_PREFIX, '')) : undefined;
  if (usual) return { path: usual, how: 'usual' };
  const parts = name.split('/').filter(Boolean);
  // The last part alone could match another split's folder.
  for (let first = 0; first < parts.length - 1; first++) {
    const path = under(roots, parts.slice(first).join('/'));
    // Darknet and YOLOv5 start from the working folder.
    if (path) return { path, how: path === resolve(name) ? 'usual' : 'guessed' };
  }
  return undefined;
}

/** As `findPath`, for a split's folder or list. */
function findSource(roots: readonly string[], written: string): FoundPath | undefined {
  const found = findPath(roots, written);
  if (found) return found;
  const name = withSlashes(written);
  const list = /\.txt$/i.test(name) ? under(roots, posix.basename(name)) : undefined;
  // Roboflow's YAML file says valid even where the folder is val.
  const renamed = ['val', 'valid', 'validation'].map((word) => {
    const parts = name.split('/').map((part) => (isOtherWordFor(part, word) ? word : part));
    return findPath(roots, parts.join('/'))?.path;
  });
  const path = list ?? renamed.find(Boolean) ?? under(['.'], name);
  return path === undefined ? undefined : { path, how: 'doubtful' };
}

/** One path as a split names it. */
export interface Claim extends FoundPath {
  readonly split?: string;
  readonly written: string;
}

/**
 * Whether a guess has landed on what another entry names in other words, so that two sets of images would be one.
 * Of two guesses, the one whose split the path mentions stands.
 */
export function trespasses(own: Claim, other: Claim, root: string): boolean {
  if (
    own.how === 'written' ||
    posix.join(withSlashes(own.written), '.') === posix.join(withSlashes(other.written), '.')
  ) {
    return false;
  }
  if (own.how !== 'usual' && other.how === 'written') return true;
  const way = own.path.startsWith(root) ? own.path.slice(root.length) : own.path;
  return own.split === other.split || !mentionsSplit(way, own.split) || mentionsSplit(way, other.split);
}

export function leakError(file: string, own: Claim, other: Claim): MasklineError {
  const reason = `${own.written} is not here, and ${own.path} cannot stand in for it, since ${other.split} names that; correct the path`;
  return new MasklineError('SPLIT_LEAK', reason, { file });
}

type Located = Pick<YoloSplit, 'name' | 'sources' | 'content' | 'fault' | 'absent' | 'doubtful' | 'guesses'>;

/** Finds the paths that a YAML or Darknet file gives for each split. */
export function locateSplits(
  file: string,
  roots: readonly string[],
  entries: ReadonlyMap<string, string[]>,
): Located[] {
  const all = [...entries].flatMap(([split, paths]) =>
    paths.map((written) => ({ split, written, found: findSource(roots, written) })),
  );
  const claims = all.flatMap(({ found, ...entry }): Claim[] => (found ? [{ ...entry, ...found }] : []));
  const byPlace = groupBy(claims, ({ path }) => realPath(path));
  const rivalsOf = (claim: Claim): Claim[] => [
    ...(byPlace.get(realPath(claim.path)) ?? []),
    // A guess that takes in another split's folder leaks it too, unless the paths as written do so already.
    ...(isAnyImageName(claim.path) ? [] : claims).filter(
      ({ path, written }) =>
        !leadsOutside(claim.path, path) && !withSlashes(written).startsWith(withSlashes(claim.written)),
    ),
  ];
  return [...entries.keys()].map((name): Located => {
    const own = claims.filter(({ split }) => split === name);
    const missing = all.find(({ split, found }) => split === name && !found);
    let fault =
      missing &&
      new MasklineError('NO_IMAGES', `${missing.written} is not under ${roots[0]}; correct it or path`, { file });
    for (const claim of own.filter(({ how }) => how !== 'written')) {
      const rival = rivalsOf(claim).find((other) => trespasses(claim, other, roots[0]));
      if (rival) fault ??= leakError(file, claim, rival);
    }
    const sources = own.map(({ path }) => path);
    const content = fault ? undefined : sources.map(realPath).join('\n');
    const doubtful = own.some(({ how }) => how === 'doubtful');
    const guesses = own.flatMap((claim) => guessesOf(claim, roots));
    return { name, sources, content, fault, absent: own.length === 0, doubtful, guesses };
  });
}

function guessesOf({ written, path, how }: Claim, roots: readonly string[]): NonNullable<YoloSplit['guesses']> {
  if (how === 'usual') return [];
  if (how !== 'written') return [{ code: 'FOREIGN_PATH', message: `${written} is not here; ${path} is used` }];
  const name = withSlashes(written);
  const beside = name.startsWith('../') ? under(roots, name.slice(3)) : undefined;
  if (!beside || realPath(beside) === realPath(path)) return [];
  return [{ code: 'AMBIGUOUS_PATH', message: `${written} is taken as written, but Roboflow would mean ${beside}` }];
}

/** A file that a Darknet file names, by its path or else beside it. */
export const findFile = (folder: string, written: string): string | undefined =>
  [findPath([folder], written)?.path, resolve(folder, basename(withSlashes(written)))].find(
    (path) => path && isFile(path),
  );
