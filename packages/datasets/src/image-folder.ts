import { resolve } from 'node:path';
import { badOption } from '@maskline/core/plugin';
import { filesBelow, isImageName } from './files.js';
import { completeImages } from './image-files.js';
import type { DatasetOptions } from './options.js';
import { Draft, type DraftImage } from './store/draft.js';

/** An image whose id is its name, and whose size is yet to be read. */
export const namedImage = (name: string): DraftImage => ({ id: name.normalize(), name, width: 0, height: 0 });

export async function readImageFolder(folder: string, options: DatasetOptions): Promise<Draft> {
  if (options.split !== undefined)
    throw badOption('dataset', 'split', 'left out for a folder of images', options.split);
  const draft = new Draft('images', folder, options);
  draft.folder = resolve(folder);
  for (const name of filesBelow(folder).filter(isImageName)) draft.images.push(namedImage(name));
  await completeImages(draft);
  return draft;
}
