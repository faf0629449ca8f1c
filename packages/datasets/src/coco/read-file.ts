import { basename, dirname, join, posix, resolve } from 'node:path';
import { type Category, MasklineError } from '@maskline/core';
import { withoutExtension } from '../file-names.js';
import { show, showSome } from '../findings.js';
import { chooseFolder, filesFound, findMovedImages, probesOf } from '../find-images.js';
import { identify } from '../foreign/find.js';
import { completeImages } from '../image-files.js';
import { scanJson } from '../json/scan.js';
import type { Draft, DraftImage } from '../store/draft.js';
import { CocoAnnotations } from './annotations.js';
import { addCocoCategory, addCocoImage } from './entries.js';
import { listFileError, notInstances, refuseByAnnotation, refuseByTopKey } from './other-kinds.js';

/** Reads COCO instances or keypoints, LVIS, or one image in Segment Anything's layout. */
export async function readCocoFile(draft: Draft): Promise<void> {
  const { file } = draft;
  const annotations = new CocoAnnotations(draft);
  const urlNames = new Map<DraftImage, string>();
  const categories = new Map<unknown, Category>();
  const lists = new Map<string, (entry: unknown) => void>([
    ['images', (entry) => addCocoImage(draft, entry, urlNames)],
    ['categories', (entry) => addCocoCategory(draft, entry, categories)],
    [
      'annotations',
      (entry) => {
        if (draft.annotationCount === 0) refuseByAnnotation(file, entry);
        annotations.add(entry);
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
    const kind = (await identify(file))?.kind;
    throw notInstances(
      file,
      kind && !kind.format ? `${kind.name}; ${kind.wayOut}` : `JSON with no list of images: ${keys}`,
    );
  }
  if (draft.images.length > 0) await locateImages(draft, urlNames);
  await completeImages(draft);
  annotations.finish();
}

function refuse(error: MasklineError): never {
  throw error;
}

/** Settles the folder and, for LVIS, whether files go by `val2017/1.jpg`, by `1.jpg` or by their file_name. */
async function locateImages(draft: Draft, urlNames: ReadonlyMap<DraftImage, string>): Promise<void> {
  const byFileName = (image: DraftImage): string => image.name;
  const byUrl = (image: DraftImage): string => urlNames.get(image) ?? image.name;
  const byUrlEnd = (image: DraftImage): string => (urlNames.has(image) ? posix.basename(byUrl(image)) : image.name);
  const namings = urlNames.size > 0 ? [byUrl, byUrlEnd, byFileName] : [byFileName];
  const probes = probesOf(draft.images);
  const bestIn = (folder: string): { naming: typeof byUrl; files: string[] } =>
    namings
      .map((naming) => ({ naming, files: filesFound(folder, probes.map(naming)) }))
      .reduce((best, next) => (next.files.length > best.files.length ? next : best));

  const candidates = usualFolders(draft.file, urlNames.size > 0);
  draft.folder = chooseFolder(draft, candidates, (folder) => bestIn(folder).files, probes.map(byFileName));
  if (urlNames.size > 0) {
    const { naming } = bestIn(draft.folder);
    for (const image of draft.images) image.name = naming(image);
  }
  await findMovedImages(draft);
}

/** Beside the file or one level up, and there in a folder for images or one named after the split. */
export function usualFolders(file: string, namesHoldSplit: boolean): string[] {
  const own = dirname(resolve(file));
  const stem = withoutExtension(basename(file));
  const splits = namesHoldSplit ? [] : [stem, ...stem.split(/[_.-]/)].filter(Boolean);
  const below = ['', 'images', 'JPEGImages', 'data', ...splits.flatMap((split) => [split, join('images', split)])];
  return [own, dirname(own)].flatMap((base) => below.map((name) => join(base, name)));
}
