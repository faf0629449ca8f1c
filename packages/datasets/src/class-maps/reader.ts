import { badOption } from '@maskline/core/plugin';
import { dataFault } from '../faults.js';
import { imagePath, isFolder } from '../files.js';
import { completeImages } from '../image-files.js';
import { readInTurn } from '../many-files.js';
import { MapDraft } from '../maps/draft.js';
import { readMapBytes, sizeMismatch, sizeOfMap } from '../maps/map-file.js';
import type { Reader } from '../readers/reader.js';
import type { DraftImage } from '../store/draft.js';
import { type Classes, findClasses } from './classes.js';
import { classListNear, foldersOfAll, type MapSplit, mapSplits } from './layout.js';
import { pairImages } from './pairs.js';

/** By a dataset's splits, so that checking them all scans the maps once. */
const scanned = new WeakMap<readonly MapSplit[], Classes>();

/** A folder of PNGs whose values are classes. Nothing tells those from images, so it is read only when asked for. */
export const classMapsReader: Reader<MapSplit> = {
  recognise: (path, { format }) => (format && isFolder(path) ? [{ path, sign: 'plain' }] : []),
  splits: mapSplits,

  async read(draft, split, all) {
    const { options } = draft;
    if (options.ignoreMasks)
      throw badOption('dataset', 'ignoreMasks', 'left out, since class maps have no boxes', true);
    const names = await pairImages(draft, split);
    const hasList = classListNear(split.folder) !== undefined;
    const classes = (!hasList && scanned.get(all)) || (await findClasses(split.folder, foldersOfAll(all), options));
    if (!hasList) scanned.set(all, classes);
    for (const finding of classes.findings.list()) draft.findings.merge(finding);
    draft.categories = [...classes.categories];
    await completeImages(draft);
    const maps = Object.assign(new MapDraft(), { folder: split.folder, key: classes.key });
    draft.maps = maps;
    await readInTurn(options, 'maps', draft.images, (image, position) => {
      const name = names[position];
      const file = imagePath(split.folder, name);
      try {
        const content = readMapBytes(file);
        maps.add(image.id, { name }, content);
        fitToMap(image, content);
      } catch (error) {
        draft.rejectImage(image, dataFault(error, { file, imageId: image.id }));
      }
    });
  },

  // Reading settles the classes of all splits together.
  categories: () => [],
};

/** The map's size is the one that the labels declare, so it tells which way up they see an image with an EXIF turn. */
function fitToMap(image: DraftImage, content: Buffer): void {
  const size = sizeOfMap(content);
  const mayBeStored = (image.unconfirmedTurn ?? 0) > 4;
  image.unconfirmedTurn = undefined;
  if (image.unreadable || (size.width === image.width && size.height === image.height)) return;
  if (!mayBeStored || size.width !== image.height || size.height !== image.width) throw sizeMismatch(size, image);
  Object.assign(image, size);
}
