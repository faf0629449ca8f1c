import { posix, resolve } from 'node:path';
import { MasklineError } from '@maskline/core';
import { unlessBad } from './faults.js';
import { groupBy, isAnyImageName, leadsOutside } from './file-names.js';
import { imagePath, isFile, isFolder, realPath, walk } from './files.js';
import { show } from './findings.js';
import { mentionsSplit, mustBeApart, wordsOf } from './readers/split-names.js';
import type { Draft } from './store/draft.js';

const PROBES = 256;
/** A folder with more files than this is not searched for images that have moved. */
const MAX_SEARCHED = 200_000;

/** Some names from all over the list: enough to tell folders apart, and few enough to be quick. */
export function probesOf<T>(all: readonly T[]): T[] {
  const step = Math.ceil(all.length / PROBES);
  return all.filter((_, position) => position % step === 0);
}

/** The paths of those names that are files inside the folder. */
export const filesFound = (folder: string, names: readonly string[]): string[] =>
  names.flatMap((name) => (leadsOutside(folder, name) ? [] : imagePath(folder, name))).filter(isFile);

/**
 * The `images` option, or else the candidate in which `find` finds the most images, or else the one with the most of
 * the base names of `names`. A tie is refused.
 */
export function chooseFolder(
  draft: Draft,
  candidates: readonly string[],
  find: (folder: string) => readonly string[],
  names: readonly string[] = [],
): string {
  if (draft.options.images) return resolve(draft.options.images);
  const folders = [...groupBy(candidates.filter(isFolder), realPath).values()].map(([first]) => resolve(first));
  const ranked = (filesIn: typeof find): { folder: string; files: readonly string[] }[] =>
    folders
      .map((folder) => ({ folder, files: filesIn(folder) }))
      .filter(({ files }) => files.length > 0)
      .sort((a, b) => b.files.length - a.files.length);
  let found = ranked(find);
  const first = resolve(candidates[0]);
  if (found.length === 0 && !names.some((name) => isFile(imagePath(first, name)))) {
    found = ranked((folder) => filesFound(folder, names.map(baseName)));
  }
  if (found.length === 0) return first;
  const [best] = found;
  // Absolute names lead to the same files from any folder.
  const rival = found.find(({ files }) => files.length === best.files.length && files.join() !== best.files.join());
  if (!rival) return best.folder;
  const reason = `the images could be in ${best.folder} or in ${rival.folder}; choose with \`images\``;
  throw new MasklineError('AMBIGUOUS_DATASET', reason, { file: draft.file, kind: 'usage' });
}

const baseName = (name: string): string => posix.basename(name).normalize();

/** Gives each image that is not at its path the one file below the images folder that has its base name. */
export async function findMovedImages(draft: Draft): Promise<void> {
  const { folder, images, findings } = draft;
  const isThere = ({ name }: { name: string }): boolean => isFile(imagePath(folder, name));
  const named = images.filter(({ name }) => name !== '');
  const probes = probesOf(named);
  const probesThere = probes.filter(isThere).length;
  // A look at every image would slow a large dataset, so it is taken only where the probes or the name give cause.
  const suspects = probesThere < probes.length ? named : named.filter(({ name }) => leadsOutside(folder, name));
  if (suspects.length === 0) return;
  const moves = await matchByBaseName(
    draft,
    named.map(({ name }) => name),
  );
  // With nothing else to say that this is the images' folder, a few matches far below it are chance.
  if (probesThere === 0 && !draft.options.images && 2 * moves.size < named.length) {
    for (const [written, name] of moves) if (name.includes('/')) moves.delete(written);
  }
  for (const image of moves.size > 0 ? suspects : []) {
    const name = moves.get(image.name);
    if (name === undefined) continue;
    warnOfMove(draft, image.name, name);
    [image.writtenName, image.name] = [image.name, name];
  }
  if (probesThere === 0 && moves.size === 0 && !draft.options.images) {
    findings.warn(
      'IMAGES_NOT_FOUND',
      'the images are not in any of the usual places; name their folder with `images`',
      { file: draft.file },
    );
  }
}

export function warnOfMove({ findings }: Draft, written: string, file: string): void {
  findings.warn('IMAGE_FOUND_BY_NAME', `${show(written)} is not there; ${show(file)} has its name, and is used`, {
    file,
  });
}

/**
 * For those of a split's image names that lead nowhere: the name from the images folder to use instead. A base name
 * must be that of one image and of one file, and the file must not lie in another split's folder.
 */
export async function matchByBaseName(
  { folder, split }: Pick<Draft, 'folder' | 'split'>,
  names: readonly string[],
): Promise<Map<string, string>> {
  const moves = new Map<string, string>();
  const files = (await unlessBad(() => limited(walk(folder))))?.filter(isAnyImageName);
  if (!files?.length) return moves;
  const [present, onDisk] = [new Set(files), groupBy(files, baseName)];
  for (const [base, [written, ...namesakes]] of groupBy(new Set(names), baseName)) {
    if (namesakes.length > 0 || present.has(written)) continue;
    const isOwn = (file: string): boolean =>
      !wordsOf(posix.dirname(file)).some((word) => mustBeApart(word, split) && !mentionsSplit(written, word));
    const matches = onDisk.get(base)?.filter(isOwn);
    if (matches?.length === 1 && !isFile(imagePath(folder, written))) moves.set(written, matches[0]);
  }
  return moves;
}

function limited(files: Iterable<string>): string[] | undefined {
  const list: string[] = [];
  for (const file of files) if (list.push(file) > MAX_SEARCHED) return undefined;
  return list;
}
