import { basename, dirname, join, resolve } from 'node:path';
import { badOption } from '@maskline/core/plugin';
import { filesByStem, hasExtension, isFile, isImageName, MAX_LIST_SIZE, namesIn, readLines } from '../files.js';
import { stemOf, subFolder, withoutExtension } from '../files.js';
import { showSome } from '../findings.js';
import { chooseFolder } from '../image-files.js';
import type { Draft } from '../store/draft.js';

/** Where the files of a VOC dataset lie. Each map gives a path by stem. */
export interface VocLayout {
  /** The images of the split. */
  readonly stems: ReadonlySet<string>;
  readonly xmlFolder: string;
  readonly imagesFolder: string;
  readonly xmlFiles: ReadonlyMap<string, string>;
  readonly imageFiles: ReadonlyMap<string, string>;
  readonly instanceMaps: ReadonlyMap<string, string>;
}

export function vocLayout(draft: Draft): VocLayout {
  const { split, ignoreMasks } = draft.options;
  const given = resolve(draft.file);
  const root = basename(given).toLowerCase() === 'annotations' ? dirname(given) : given;
  const usualFolder = subFolder(root, 'Annotations');
  const splitFolder = usualFolder || !split ? undefined : subFolder(root, split);
  const xmlFolder = usualFolder ?? splitFolder ?? root;
  const xmlFiles = filesByStem(xmlFolder, (name) => hasExtension(name, '.xml'));
  const stems = new Set(split && !splitFolder ? readImageSet(root, split) : xmlFiles.keys());

  const usualPlaces = [subFolder(root, 'JPEGImages'), subFolder(root, 'images'), xmlFolder, root];
  const candidates = usualPlaces.filter((folder) => folder !== undefined);
  const imagesFolder = chooseFolder(draft, candidates, (folder) => {
    return namesIn(folder).filter((name) => isImageName(name) && stems.has(stemOf(name))).length;
  });
  const mapFolder = ignoreMasks ? undefined : subFolder(root, 'SegmentationObject');
  const instanceMaps = filesByStem(mapFolder, (name) => hasExtension(name, '.png'));
  return { stems, xmlFolder, imagesFolder, xmlFiles, imageFiles: filesByStem(imagesFolder, isImageName), instanceMaps };
}

/** The names in `ImageSets/Main/<split>.txt`, or under `Segmentation`, or in a list such as `Layout/val`. */
function readImageSet(root: string, split: string): string[] {
  const sets = subFolder(root, 'ImageSets') ?? root;
  const folders = [subFolder(sets, 'Main'), subFolder(sets, 'Segmentation'), sets].filter((each) => each !== undefined);
  const list = folders.map((folder) => join(folder, `${split}.txt`)).find(isFile);
  if (!list) {
    const lists = folders.flatMap(namesIn).filter((name) => hasExtension(name, '.txt') && !name.includes('_'));
    const choices = showSome([...new Set(lists.map(withoutExtension))]) || 'there is none';
    throw badOption('dataset', 'split', `a list under ImageSets (${choices})`, split);
  }
  // A list for one class follows each name with 1 or 0 where the class is present, and -1 where it is not.
  const lines = readLines(list, MAX_LIST_SIZE).filter((line) => line !== '' && !/\s-1$/.test(line));
  return lines
    .map((line) => line.replace(/\s+[01]$/, ''))
    .map((name) => (isImageName(name) ? stemOf(name) : name.normalize()));
}
