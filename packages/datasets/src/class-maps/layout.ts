import { basename, dirname, join, resolve } from 'node:path';
import { groupBy, hasExtension, isAnyImageName, stemOf, withoutExtension } from '../file-names.js';
import { filesBelow, foldersIn, isFile, namesIn, subFolder } from '../files.js';
import type { DatasetOptions } from '../options.js';
import type { Split } from '../readers/reader.js';
import { isSplitName } from '../readers/split-names.js';
import { LIST_NAMES } from './class-list.js';

export interface MapSplit extends Split {
  /** Its maps are in and below this. */
  readonly folder: string;
  /** A text file that names its maps. Without one, it has them all. */
  readonly list?: string;
}

/** The first that a dataset has is taken. */
const MAP_FOLDERS = ['SegmentationClass', 'gtFine', 'ann_dir', 'masks', 'mask', 'annotations', 'labels'];
const IMAGE_FOLDER = /^(JPEGImages|images?|imgs?|img_dir|leftImg8bit)$/i;
/** What tools add to an image's stem to name its map. */
const MAP_SUFFIX = /(_gtFine_label(Train)?Ids|[_-](mask|seg|segmentation|label|gt|L))$/;
/** Cityscapes has up to four PNGs for an image, of which two are class maps. */
const CITYSCAPES_OTHER = /_gtFine_(color|instance(Train)?Ids)$/;

const holdsImages = (folder: string): boolean => namesIn(folder).some(isAnyImageName);
const isMapFolder = (folder: string): boolean => MAP_FOLDERS.some((name) => sameName(name, basename(folder)));
const sameName = (a: string, b?: string): boolean => a.toLowerCase() === b?.toLowerCase();

/** The folder of maps in a dataset's own. */
function mapsBelow(root: string): string | undefined {
  const holdsMaps = (folder: string): boolean => holdsImages(folder) || foldersIn(folder, () => true).length > 0;
  return MAP_FOLDERS.flatMap((name) => subFolder(root, name) ?? []).find(holdsMaps);
}

/** All maps as one; the sub-folders with splits' names; and Pascal VOC's lists. */
export function mapSplits(path: string, { split: asked }: DatasetOptions): MapSplit[] {
  const given = resolve(path);
  const top = (!isMapFolder(given) && mapsBelow(given)) || given;
  const at = (folder: string, name?: string): MapSplit => ({ name, path, folder, categorySource: 'all maps' });
  const folders = splitFoldersIn(top, asked).map((name) => at(mapsBelow(join(top, name)) ?? join(top, name), name));
  if (folders.some(({ name }) => isSplitName(name!)) && !holdsImages(top)) return folders;
  const sets = subFolder(subFolder(dirname(top), 'ImageSets') ?? top, 'Segmentation');
  const lists = namesIn(sets ?? '').filter((name) => hasExtension(name, '.txt'));
  return [
    at(top),
    ...folders,
    ...lists.map((name) => ({ ...at(top, withoutExtension(name)), list: join(sets!, name) })),
  ];
}

const splitFoldersIn = (folder: string, asked?: string): string[] =>
  foldersIn(folder, (name) => isSplitName(name) || sameName(name, asked));

/** The folders of all splits' maps, with those beside a split that is opened by its own path. */
export function foldersOfAll(splits: readonly MapSplit[]): string[] {
  const whole = splits.find(({ name }) => name === undefined)?.folder;
  if (whole === undefined) return splits.map(({ folder }) => folder);
  const own = [whole, dirname(whole)].find((folder) => isSplitName(basename(folder)));
  if (own === undefined) return [whole];
  return splitFoldersIn(dirname(own)).flatMap((name) => {
    const other = join(dirname(own), name);
    return (own === whole ? other : subFolder(other, basename(whole))) ?? [];
  });
}

/** A folder and the two above it, each with the way from there back to the folder. */
function foldersAbove(folder: string): { base: string; way: string[] }[] {
  const [parent, top] = [dirname(folder), dirname(dirname(folder))];
  return [
    { base: folder, way: [] },
    { base: parent, way: [basename(folder)] },
    { base: top, way: [basename(parent), basename(folder)] },
  ];
}

/** The list of classes in the maps' folder, in its dataset's, or above a split's. */
export function classListNear(folder: string): string | undefined {
  const places = foldersAbove(folder).filter(({ way }) => way.length < 2 || way.some(isSplitName));
  const listsIn = (base: string): string[] => {
    const found = namesIn(base, (name) => LIST_NAMES.includes(name.toLowerCase()));
    return LIST_NAMES.flatMap((listed) => found.filter((name) => sameName(name, listed))).map((name) =>
      join(base, name),
    );
  };
  return places.flatMap(({ base }) => listsIn(base)).find(isFile);
}

/** For `set/masks/train`: `set/images/train`, and the like. */
export function imageFoldersNear(folder: string): string[] {
  return foldersAbove(folder)
    .filter(({ way }) => way.length === 1 || isSplitName(way[1] ?? ''))
    .flatMap(({ base, way }) =>
      foldersIn(base, (name) => IMAGE_FOLDER.test(name)).map((name) => join(base, name, ...way.slice(1))),
    );
}

export const withoutSuffix = (stem: string): string => stem.replace(MAP_SUFFIX, '');
export const imageStemOf = (name: string): string => stemOf(name).replace(/_leftImg8bit$/, '');

/** The maps in and below a folder, which may hold their images too, by stem. One that is no PNG is refused later. */
export function mapsIn(folder: string): Map<string, string> {
  const stems = groupBy(filesBelow(folder).filter(isAnyImageName), stemOf);
  const isPng = (name: string): boolean => hasExtension(name, '.png');
  const isBesideImage = (stem: string): boolean => withoutSuffix(stem) !== stem && stems.has(withoutSuffix(stem));
  const hasSuffixes = [...stems.keys()].some(isBesideImage);
  const hasPairs = [...stems.values()].some((names) => names.some(isPng) && !names.every(isPng));
  const maps = new Map<string, string>();
  for (const [stem, names] of stems) {
    const isOutranked = stem.endsWith('_gtFine_labelIds') && stems.has(stem.replace(/Ids$/, 'TrainIds'));
    if (isOutranked || CITYSCAPES_OTHER.test(stem)) continue;
    if (hasSuffixes ? withoutSuffix(stem) === stem : hasPairs && !names.some(isPng)) continue;
    maps.set(stem, names.find(isPng) ?? names[0]);
  }
  return maps;
}
