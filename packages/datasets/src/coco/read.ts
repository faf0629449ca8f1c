import { basename, dirname, join, posix, resolve } from 'node:path';
import { type Category, MasklineError } from '@maskline/core';
import { withoutExtension } from '../files.js';
import { show, showSome } from '../findings.js';
import { chooseFolder, completeImages, countFound, probesOf } from '../image-files.js';
import { scanJson } from '../json/scan.js';
import type { DatasetOptions } from '../options.js';
import { Draft, type DraftImage } from '../store/draft.js';
import { addCocoAnnotation } from './annotation.js';
import { addCocoCategory, addCocoImage } from './entries.js';
import { listFileError, notInstances, refuseByAnnotation, refuseByTopKey } from './other-kinds.js';

/** Reads COCO instances or keypoints, LVIS, or one image in Segment Anything's layout. */
export async function readCoco(file: string, options: DatasetOptions): Promise<Draft> {
  const draft = new Draft(options.format === 'lvis' ? 'lvis' : 'coco', file, options);
  const urlNames = new Map<DraftImage, string>();
  const categories = new Map<unknown, Category>();
  const lists = new Map<string, (entry: unknown) => void>([
    ['images', (entry) => addCocoImage(draft, entry, urlNames)],
    ['categories', (entry) => addCocoCategory(draft, entry, categories)],
    [
      'annotations',
      (entry) => {
        if (draft.annotationCount === 0) refuseByAnnotation(file, entry);
        addCocoAnnotation(draft, entry);
      },
    ],
  ]);
  const members = new Map<string, unknown>();
  const note = (key: string, value?: unknown): void => {
    refuseByTopKey(file, key);
    if (lists.has(key) && members.has(key)) throw new MasklineError('BAD_JSON', `${key} is given twice`, { file });
    members.set(key, value);
  };
  await scanJson(file, {
    list(key) {
      if (key === undefined) return (first) => refuse(listFileError(file, first));
      note(key);
      return lists.get(key) ?? (() => undefined);
    },
    member(key, value) {
      if (lists.has(key) && value !== null)
        refuse(notInstances(file, `one whose ${key} are not a list: ${show(value)}`));
      note(key, key === 'image' ? value : undefined);
    },
  });

  if (!members.has('images') && members.get('image')) {
    draft.singleImage = true;
    addCocoImage(draft, members.get('image'), urlNames);
    if (draft.categories.length === 0) draft.categories.push({ id: 1, name: 'object' });
  } else if (!members.has('images')) {
    const keys = members.size > 0 ? `its keys are ${showSome([...members.keys()].map(show))}` : 'it is empty';
    throw notInstances(file, `JSON with no list of images: ${keys}`);
  }
  if (draft.images.length > 0) locateImages(draft, urlNames);
  await completeImages(draft);
  return draft;
}

function refuse(error: MasklineError): never {
  throw error;
}

/** Settles the folder and, for LVIS, whether files go by `val2017/1.jpg`, by `1.jpg` or by their file_name. */
function locateImages(draft: Draft, urlNames: ReadonlyMap<DraftImage, string>): void {
  const byFileName = (image: DraftImage): string => image.name;
  const byUrl = (image: DraftImage): string => urlNames.get(image) ?? image.name;
  const byUrlEnd = (image: DraftImage): string => (urlNames.has(image) ? posix.basename(byUrl(image)) : image.name);
  const namings = urlNames.size > 0 ? [byUrl, byUrlEnd, byFileName] : [byFileName];
  const probes = probesOf(draft.images);
  const scores = (folder: string): number[] => namings.map((naming) => countFound(folder, probes.map(naming)));

  const candidates = usualFolders(draft.file, urlNames.size > 0);
  draft.folder = chooseFolder(draft, candidates, (folder) => Math.max(...scores(folder)));
  if (urlNames.size === 0) return;
  const found = scores(draft.folder);
  const naming = namings[found.indexOf(Math.max(...found))];
  for (const image of draft.images) image.name = naming(image);
}

/** Beside the file or one level up, and there in a folder for images or one named after the split. */
function usualFolders(file: string, namesHoldSplit: boolean): string[] {
  const own = dirname(resolve(file));
  const stem = withoutExtension(basename(file));
  const splits = namesHoldSplit ? [] : [stem, ...stem.split(/[_.-]/)].filter(Boolean);
  const below = ['', 'images', 'JPEGImages', 'data', ...splits.flatMap((split) => [split, join('images', split)])];
  return [own, dirname(own)].flatMap((base) => below.map((name) => join(base, name)));
}
