import { basename, dirname, relative, sep } from 'node:path';
import type { Category, MasklineError } from '@maskline/core';
import { locateError, toNumber } from '@maskline/core/plugin';
import { unlessBad } from '../faults.js';
import { groupBy, isAnyImageName, isOtherImageName, withoutExtension, withSlashes } from '../file-names.js';
import { isFolder, subFolder } from '../files.js';
import { warnOfMove } from '../find-images.js';
import type { FindingLog } from '../findings.js';
import { findLabelsOf, labelFileIn, unreadLabels } from '../foreign/find.js';
import { completeImages, namedImage, rejectFile, sharedLabels, warnOfLeftOut } from '../image-files.js';
import { readInTurn } from '../many-files.js';
import type { DatasetOptions } from '../options.js';
import { mustBeApart } from '../readers/split-names.js';
import type { Draft } from '../store/draft.js';
import { readLines } from '../text-files.js';
import { numberedClasses, readClassList } from './class-list.js';
import { LabelFiles } from './label-files.js';
import { type LineMeaning, MAX_CLASSES, type YoloSplit } from './layout.js';
import { type ListedImage, listImages } from './list-images.js';
import { leakError, trespasses } from './paths.js';
import { YoloLabels } from './read-labels.js';

interface Pair {
  readonly image: ListedImage;
  readonly labels?: string;
}

export async function readYoloSplit(draft: Draft, split: YoloSplit, all: readonly YoloSplit[]): Promise<void> {
  const { findings, file } = draft;
  for (const { code, message } of split.guesses ?? []) findings.warn(code, message, { file });
  const meaning = await meaningOf(split, findings);
  draft.folder = split.root;
  draft.keypointPairs = meaning.keypointPairs;

  const labelFiles = new LabelFiles(split);
  const pairs = withoutUndecodable(draft, await pairsOf(split, labelFiles));
  if (!pairs.some(({ labels }) => labels)) await refuseOtherLabels(split, pairs, all);
  const rivals = await imagesOfOtherSplits(split, pairs, all);
  const owners = groupBy(pairs, ({ labels }) => labels);
  const rejected = new Set<Pair>();
  for (const pair of pairs) {
    const { path, written, how, list } = pair.image;
    const image = namedImage(withSlashes(nameFrom(split.root, path)));
    draft.images.push(image);
    const namesakes = (rivals.size > 0 && rivals.get(withoutExtension(path))) || [];
    const rival = namesakes.find((other) => other.path === path && trespasses(pair.image, other, split.root));
    const sharing = (pair.labels && owners.get(pair.labels)) || [];
    const mayShare = sharing.length > 0 && sharing.length + namesakes.length > 1;
    const names = mayShare
      ? namesLabelledBy(pair.labels, [...sharing.map((each) => each.image), ...namesakes], labelFiles)
      : [];
    let error: MasklineError | undefined;
    if (rival) error = locateError(leakError(list ?? file, pair.image, rival), { imageId: image.id });
    else if (pair.labels && names.length > 1) error = sharedLabels(pair.labels, names, image);
    else if (how === 'guessed')
      findings.warn('FOREIGN_PATH', `${written} is not here; ${path} is used`, { file: list });
    else if (how === 'doubtful') warnOfMove(draft, written, image.name);
    if (!error) continue;
    rejectFile(draft, image, error);
    rejected.add(pair);
  }
  // Labels are fractions, so sizes must come from headers. A YAML file or a list may name folders anywhere.
  await completeImages(draft, { mayLeaveFolder: true });

  const labels = new YoloLabels(draft, meaning);
  await readInTurn(draft.options, 'label files', pairs, async (pair, position) => {
    const image = draft.images[position];
    if (rejected.has(pair)) return;
    if (pair.labels) await labels.add(image, pair.labels);
    else findings.warn('NO_LABEL_FILE', 'the image has no label file, so it has no objects', { imageId: image.id });
  });
  labels.finish();
  // A list may well pick only some of a folder's images.
  for (const unused of split.sources.every(isFolder) ? labelFiles.unused() : []) {
    findings.warn('LABELS_WITHOUT_IMAGE', 'the label file has no image, and is not read', { file: unused });
  }
  const seen = numberedClasses(
    draft.categoryReferences.ids.reduce<number>((count, id) => Math.max(count, Number(id) + 1), 0),
  );
  draft.categories = [...(meaning.categories ?? seen)];
  if (split.classListIsExtra && split.classList) draft.ownCategories = seen;
  if (meaning.categories) return;
  draft.categoriesAre = 'numbers';
  findings.warn('NO_CLASS_NAMES', 'the classes have no names, so they are named by their numbers', { file });
}

/** As `relative`, which is slow for the usual case. */
const nameFrom = (root: string, path: string): string =>
  path.startsWith(root) && path[root.length] === sep ? path.slice(root.length + 1) : relative(root, path);

function namesLabelledBy(file: string | undefined, images: readonly ListedImage[], labelFiles: LabelFiles): string[] {
  return [...new Set(images.filter(({ path }) => labelFiles.find(path) === file).map(({ path }) => basename(path)))];
}

/** The names, or else the numbers up to the highest that the split's labels use. */
export async function yoloCategories(split: YoloSplit, options: DatasetOptions): Promise<readonly Category[]> {
  const { categories } = await meaningOf(split);
  if (categories) return categories;
  let count = 0;
  const pairs = await pairsOf(split, new LabelFiles(split));
  await readInTurn(options, 'label files of other splits, for their classes', pairs, async ({ labels }) => {
    for (const line of (labels ? await unlessBad(() => readLines(labels)) : undefined) ?? []) {
      const number = toNumber(line.split(/\s/, 1)[0]);
      if (Number.isInteger(number) && number < MAX_CLASSES) count = Math.max(count, number + 1);
    }
  });
  return numberedClasses(count);
}

async function meaningOf({ meaning, classList }: YoloSplit, findings?: FindingLog): Promise<LineMeaning> {
  const stated = meaning?.() ?? {};
  const categories = classList ? await readClassList(classList, findings) : [];
  return categories.length > 0 ? { ...stated, categories } : stated;
}

const pairsOf = async (split: YoloSplit, labelFiles: LabelFiles): Promise<Pair[]> =>
  (await listImages(split)).map((image) => ({ image, labels: labelFiles.find(image.path) }));

/** A file of a format that cannot be decoded stays, to be that image's error, only if labels would be lost with it. */
function withoutUndecodable(draft: Draft, pairs: readonly Pair[]): Pair[] {
  const isUsual = ({ image }: Pair): boolean => image.list !== undefined || !isOtherImageName(image.path);
  if (pairs.every(isUsual)) return [...pairs];
  const taken = new Set(pairs.filter(isUsual).map(({ labels }) => labels));
  const unlabelled = pairs.filter((pair) => !isUsual(pair) && !pair.labels);
  warnOfLeftOut(
    draft,
    unlabelled.map(({ image }) => image.path),
  );
  return pairs.filter((pair) => isUsual(pair) || (pair.labels !== undefined && !taken.has(pair.labels)));
}

/** By path without extension. Only a list can share a folder with another split, so only a list needs them. */
async function imagesOfOtherSplits(
  split: YoloSplit,
  pairs: readonly Pair[],
  all: readonly YoloSplit[],
): Promise<Map<string, ListedImage[]>> {
  const others = pairs.some(({ image }) => image.list) ? all.filter(({ name }) => mustBeApart(name, split.name)) : [];
  const images: ListedImage[][] = [];
  for (const other of others) images.push((await unlessBad(() => listImages(other))) ?? []);
  return groupBy(images.flat(), ({ path }) => withoutExtension(path));
}

/** A split without label files may be a test set. It is not, where its images have labels in another form. */
async function refuseOtherLabels(split: YoloSplit, pairs: readonly Pair[], all: readonly YoloSplit[]): Promise<void> {
  const images = pairs.map(({ image }) => image.path);
  let found = await findLabelsOf(images);
  if (!found && images.length > 0) {
    // A file for a whole set of images says nothing of this split, if the others have label files.
    const places = new Set([dirname(images[0])]);
    if (!(await hasLabelFiles(all)))
      for (const place of [split.root, subFolder(split.root, 'annotations')]) if (place) places.add(place);
    for (const place of places) found ??= await labelFileIn(place, (name) => !isAnyImageName(name));
  }
  if (found) throw unreadLabels(found);
}

export async function hasLabelFiles(splits: readonly YoloSplit[]): Promise<boolean> {
  for (const split of splits) {
    const pairs = await unlessBad(() => pairsOf(split, new LabelFiles(split)));
    if (pairs?.some(({ labels }) => labels)) return true;
  }
  return false;
}
