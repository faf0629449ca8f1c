import { basename, dirname, join, relative, resolve } from 'node:path';
import { MasklineError } from '@maskline/core';
import { hasExtension } from '../file-names.js';
import { filesByStem, foldersIn, isFolder, subFolder } from '../files.js';
import { showSome } from '../findings.js';
import type { DatasetOptions } from '../options.js';
import type { Split } from '../readers/reader.js';
import { isSplitName } from '../readers/split-names.js';

/** Where one split of a DOTA dataset lies. */
export interface DotaSplit extends Split {
  readonly labelFolder: string;
  /** Where its images may be. */
  readonly imageFolders: readonly string[];
}

/** DOTA has `labelTxt` and `labelTxt-v1.5`, and mmrotate's tiles have `annfiles`. */
const isLabelFolder = (name: string): boolean => /^(labelTxt.*|annfiles)$/i.test(name);
const OTHER_LABEL_FOLDERS = ['labels', 'annotations'];

const isLabelFile = (name: string): boolean => hasExtension(name, '.txt') && !/^(readme\b|classes\.txt$)/i.test(name);
export const labelFilesIn = (folder: string): Map<string, string> => filesByStem(folder, isLabelFile);
const holdsLabels = (folder: string): boolean => labelFilesIn(folder).size > 0;

/**
 * The labels of a folder, or else those of its splits: `train/labelTxt` or `labelTxt/train`. Folders that do not bear
 * one of DOTA's names count only if `isAsked`.
 */
export function findDotaSplits(path: string, { split: asked }: DatasetOptions, isAsked: boolean): DotaSplit[] {
  const root = isFolder(path) ? resolve(path) : dirname(resolve(path));
  const splitsIn = (folder: string): string[] =>
    foldersIn(folder, (name) => isSplitName(name) || name.toLowerCase() === asked?.toLowerCase());
  const at = (labelFolder: string, name?: string): DotaSplit[] => splitAt(labelFolder, path, name);
  const within = (labels: string): DotaSplit[] => {
    const whole = at(labels);
    return whole.length > 0 ? whole : splitsIn(labels).flatMap((name) => at(join(labels, name), name));
  };
  const below = (folder: string): DotaSplit[] => {
    const versions = foldersIn(folder, isLabelFolder).map((name) => join(folder, name));
    const found = versions.map((each) => within(subFolder(each, 'labelTxt') ?? each)).filter(({ length }) => length);
    if (found.length > 1) return found[0].map((split) => ({ ...split, fault: severalVersions(folder, found) }));
    if (found.length > 0 || !isAsked) return found.flat();
    const others = OTHER_LABEL_FOLDERS.flatMap((name) => subFolder(folder, name) ?? []).map(within);
    return others.find(({ length }) => length > 0) ?? at(folder);
  };
  const isNamed = isLabelFolder(basename(root)) || isLabelFolder(basename(dirname(root)));
  const own = [isNamed ? within(root) : [], below(root)].find(({ length }) => length > 0);
  return own ?? splitsIn(root).flatMap((name) => below(join(root, name)).map((split) => ({ ...split, name })));
}

/** For `train/labelTxt-v1.5`: `val/labelTxt-v1.5`, and the like. */
export function dotaSplitsBeside({ labelFolder }: DotaSplit): DotaSplit[] {
  const above = [labelFolder, dirname(labelFolder), dirname(dirname(labelFolder))];
  const own = above.find((folder) => isSplitName(basename(folder)));
  if (own === undefined) return [];
  return foldersIn(dirname(own), isSplitName).flatMap((name) => {
    // DOTA's archives unpack to folders such as `DOTA-v1.5_train`.
    const other = join(dirname(own), name, relative(own, labelFolder).replace(basename(own), name));
    return splitAt(other, other, name);
  });
}

function splitAt(labelFolder: string, path: string, name?: string): DotaSplit[] {
  if (!isFolder(labelFolder) || !holdsLabels(labelFolder)) return [];
  return [{ name, path, labelFolder, imageFolders: imageFoldersFor(labelFolder), categorySource: labelFolder }];
}

/** `images` beside the labels' folder or its parent, with the labels' own sub-folder, and last the labels' folder. */
function imageFoldersFor(labelFolder: string): string[] {
  const own = basename(labelFolder);
  // Ultralytics keeps DOTA's own labels in `labels/train_original`.
  const split = own.replace(/_original$/, '');
  const parent = dirname(labelFolder);
  const isNested = isLabelFolder(basename(parent)) || OTHER_LABEL_FOLDERS.includes(basename(parent).toLowerCase());
  const images = subFolder(isNested ? dirname(parent) : parent, 'images');
  const usual = images ? [subFolder(images, split) ?? subFolder(images, 'images') ?? images] : [];
  return [...usual, labelFolder];
}

function severalVersions(folder: string, found: readonly DotaSplit[][]): MasklineError {
  const names = showSome(found.map(([{ labelFolder }]) => labelFolder));
  const reason = `there are several folders of labels: ${names}; pass one of them`;
  return new MasklineError('AMBIGUOUS_DATASET', reason, { file: folder, kind: 'usage' });
}
