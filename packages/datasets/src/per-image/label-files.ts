import { basename, dirname, relative, resolve } from 'node:path';
import { type Id, MasklineError } from '@maskline/core';
import { dataFault } from '../faults.js';
import { leadsOutside, stemOf, withSlashes } from '../file-names.js';
import { findMovedImages, warnOfMove } from '../find-images.js';
import { identify } from '../foreign/find.js';
import type { LabelKind } from '../foreign/kinds.js';
import { completeImages, rejectFile, sharedLabels } from '../image-files.js';
import { readWholeJson } from '../json/read-whole.js';
import { readInTurn } from '../many-files.js';
import { isObject } from '../options.js';
import { mustBeApart } from '../readers/split-names.js';
import type { Draft, DraftImage } from '../store/draft.js';
import type { Fields } from '../store/records.js';
import { ImageFinder } from './image-finder.js';
import { datasetFolderOf, type FolderSplit, jsonFilesOf } from './layout.js';

export interface LabelFile {
  readonly file: string;
  readonly content: Fields;
  /** Adds the file's image to the draft. The default id is the file's name. */
  addImage(entry: { id?: Id; name: unknown; fields?: Fields; isEmbedded?: boolean }): DraftImage;
}

export interface PerImageFormat {
  readonly kind: LabelKind;
  /** The key that each of its files has. */
  readonly key: string;
  /** For a format whose files may also be lists: what one says, in the usual form. Nothing if it is of another kind. */
  fromList?(list: readonly unknown[], hasImage: boolean): Fields | undefined;
  read(labels: LabelFile): void | Promise<void>;
}

/** Reads each JSON file of a split, and settles the images' names and sizes. */
export async function readLabelFiles(draft: Draft, split: FolderSplit, format: PerImageFormat): Promise<void> {
  const { options, findings } = draft;
  const { root, folders } = split;
  const images = options.images && resolve(options.images);
  const finder = new ImageFinder(root, images);
  const files = jsonFilesOf(split);
  const paths = new Map<DraftImage, string>();
  const idOf = (file: string): string => stemOf(withSlashes(relative(folders.length === 1 ? folders[0] : root, file)));
  let missing = 0;

  const addImage = (file: string, entry: Parameters<LabelFile['addImage']>[0]): DraftImage => {
    const stated = typeof entry.name === 'string' ? withSlashes(entry.name) : '';
    const image: DraftImage = { id: entry.id ?? idOf(file), name: '', width: 0, height: 0, fields: entry.fields };
    draft.images.push(image);
    const found = finder.find(file, stated);
    // The copy inside the file is the one that was labelled, so it goes before any guess.
    image.embedded = entry.isEmbedded && (!found || found.isGuess || found.paths.length > 1);
    paths.set(image, image.embedded ? file : (found?.paths[0] ?? finder.expected(file, stated)));
    if (image.embedded) return image;
    if (!found) missing++;
    else if (found.paths.length > 1) {
      const names = found.paths.map((path) => basename(path));
      rejectFile(draft, image, sharedLabels(file, names, image));
    } else if (found.isGuess) warnOfMove(draft, stated, withSlashes(relative(root, found.paths[0])));
    return image;
  };

  await readInTurn(options, 'label files', files, async (file) => {
    const value = await readWholeJson(file).catch((error: unknown) => dataFault(error, { file }));
    const content = Array.isArray(value) ? format.fromList?.(value, finder.find(file, '') !== undefined) : value;
    const isBad = content instanceof MasklineError;
    if (!isBad && isObject(content) && format.key in content) {
      return format.read({ file, content, addImage: (entry) => addImage(file, entry) });
    }
    const other = (await identify(file))?.kind;
    const isOwn = files.length === 1 || finder.find(file, '') || (isBad && (other ?? format.kind) === format.kind);
    const reason = `the file has no "${format.key}", so it is not ${format.kind.name}${other ? `, but ${other.name}` : ''}`;
    if (!isOwn) return findings.warn('OTHER_FILE', `${reason}; it is not read`, { file });
    const image = addImage(file, { name: '' });
    const fault = isBad ? content : new MasklineError('NOT_INSTANCES', reason, { file });
    rejectFile(draft, image, dataFault(fault, { imageId: image.id }));
  });

  // Labels that were saved in a folder of their own name their images from there.
  const top = datasetFolderOf(root);
  const isBeside = (path: string): boolean => leadsOutside(root, path) && !leadsOutside(top, path);
  draft.folder = images || ([...paths.values()].map(withSlashes).some(isBeside) ? top : root);
  for (const [image, path] of paths) image.name = withSlashes(relative(draft.folder, path));
  if (missing > 0) await findMovedImages(draft);
  await completeImages(draft);
  warnOfMergedSplits(draft, split, files);
  if (folders.length === 0) return;
  const labelFolders = new Set(files.map((file) => dirname(file)));
  const stems = new Set(files.map(stemOf));
  for (const file of finder.others(new Set(paths.values()))) {
    // A folder of images apart from the labels may well serve other splits too.
    if (!labelFolders.has(dirname(file)) || stems.has(stemOf(file))) continue;
    findings.warn('IMAGE_LEFT_OUT', 'the image has no label file, so it is taken as not yet labelled', { file });
  }
}

/** For splits that lie too deep to be offered. */
function warnOfMergedSplits(draft: Draft, { root, name }: FolderSplit, files: readonly string[]): void {
  const folders = new Set(files.map((file) => dirname(file)));
  const words = [...new Set([...folders].flatMap((folder) => withSlashes(relative(root, folder)).split('/').slice(2)))];
  const splits = words.filter((word) => mustBeApart(word, 'train') || mustBeApart(word, 'test'));
  if (name !== undefined || !splits.some((word) => mustBeApart(word, splits[0]))) return;
  draft.findings.warn('SPLITS_MERGED', `the folders ${splits.join(', ')} are opened as one`, { file: draft.file });
}
