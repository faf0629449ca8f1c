import { basename, dirname, join, resolve } from 'node:path';
import { type Category, type Id, MasklineError } from '@maskline/core';
import { toFlag, toId } from '@maskline/core/plugin';
import { addCocoCategory, addCocoImage } from '../coco/entries.js';
import { usualFolders } from '../coco/read-file.js';
import { dataFault } from '../faults.js';
import { leadsOutside, withoutExtension, withSlashes } from '../file-names.js';
import { imagePath, isFolder, realPath } from '../files.js';
import { chooseFolder, filesFound, findMovedImages, probesOf } from '../find-images.js';
import { show } from '../findings.js';
import { completeImages, rejectFile } from '../image-files.js';
import { scanJson } from '../json/scan.js';
import { MapDraft } from '../maps/draft.js';
import { isObject } from '../options.js';
import type { Draft } from '../store/draft.js';
import { addSegments } from './segments.js';

/** Reads the JSON file alone. Each PNG is read with its sample. */
export async function readPanopticFile(draft: Draft): Promise<void> {
  const { file, options } = draft;
  const maps = new MapDraft();
  const names = new Map<string, string>();
  const seen = new Map<unknown, Category>();
  const things = new Map<unknown, boolean | undefined>();
  const lists: Record<string, (entry: unknown) => void> = {
    images: (entry) => addCocoImage(draft, entry, new Map()),
    annotations: (entry) => addEntry(draft, entry, maps, names),
    categories(entry) {
      addCocoCategory(draft, entry, seen);
      if (isObject(entry) && entry.isthing != null) things.set(toId(entry.id), toFlag(entry.isthing));
    },
  };
  await scanJson(file, {
    list: (key = '') => (Object.hasOwn(lists, key) ? lists[key] : () => undefined),
    member: () => undefined,
  });
  draft.categories = draft.categories.map((category) => {
    const isThing = things.get(category.id);
    const message = `category ${show(category.name)} has no isthing of 0 or 1, and is taken as a thing`;
    if (isThing === undefined) draft.findings.warn('NO_ISTHING', message, { file });
    return isThing === false ? { ...category, stuff: true } : category;
  });
  if (draft.images.length === 0) return;

  const folder = mapFolderOf(draft, probesOf([...names.values()]));
  await locateImages(draft, folder);
  await completeImages(draft);
  if (options.ignoreMasks) return;
  draft.maps = Object.assign(maps, { folder });
  for (const image of draft.images) {
    const [name, place] = [names.get(String(image.id)), { file, imageId: image.id }];
    if (name === undefined) {
      draft.rejectImage(image, new MasklineError('MISSING_MAP', 'no annotation names a map for the image', place));
    } else if (!options.allowOutsideFiles && leadsOutside(folder, name)) {
      const reason = `the map's name ${show(name)} leads outside ${folder}; set \`allowOutsideFiles\` if that is meant`;
      draft.rejectImage(image, new MasklineError('OUTSIDE_FOLDER', reason, place));
    } else if (image.name.endsWith('.png') && imagePath(draft.folder, image.name) === imagePath(folder, name)) {
      const reason = `the only file named ${show(image.name)} is the image's map; name the images' folder with \`images\``;
      rejectFile(draft, image, new MasklineError('MISSING_IMAGE', reason, place));
    }
  }
}

/** An entry of `annotations` is one image's map. `names` gets its file's name, by the image's id as text. */
function addEntry(draft: Draft, entry: unknown, maps: MapDraft, names: Map<string, string>): void {
  const { file } = draft;
  if (!isObject(entry) || (names.size === 0 && ('bbox' in entry || 'segmentation' in entry))) {
    const reason = `a panoptic annotation has segments_info, but one is ${show(entry)}; for instances, leave \`format\` out`;
    throw new MasklineError('BAD_ANNOTATION', reason, { file });
  }
  const imageId: Id | undefined = toId(entry.image_id);
  const refuse = (reason: string): never => {
    throw new MasklineError('BAD_ANNOTATION', reason);
  };
  try {
    const { file_name: written, segments_info: segments } = entry;
    if (names.has(String(imageId))) refuse('the image has two annotations, and so two maps');
    const name = typeof written === 'string' ? withSlashes(written) : '';
    names.set(String(imageId), name);
    if (name === '') refuse(`file_name must be the name of a PNG, but is ${show(written)}`);
    if (!Array.isArray(segments)) refuse(`segments_info must be a list, but is ${show(segments)}`);
    maps.add(String(imageId), { name, ids: addSegments(draft, imageId, segments as unknown[]) });
  } catch (error) {
    draft.rejectAnnotation(dataFault(error, { file, imageId }));
  }
}

/** The folder that has the file's name, beside it or one level up. COCO's archives unpack to two of them. */
function mapFolderOf({ file, options }: Draft, probes: readonly string[]): string {
  if (options.maps) return resolve(options.maps);
  const [own, stem] = [dirname(resolve(file)), withoutExtension(basename(file))];
  const usual = [own, dirname(own)].flatMap((base) =>
    [stem, join(stem, stem), 'panoptic'].map((name) => join(base, name)),
  );
  const found = usual.find((folder) => isFolder(folder) && filesFound(folder, probes).length > 0);
  if (found !== undefined || probes.length === 0 || options.ignoreMasks) return found ?? usual[0];
  const reason = `the PNGs, such as ${show(probes[0])}, are not in ${usual[0]}; name their folder with \`maps\``;
  throw new MasklineError('MISSING_MAP', reason, { file });
}

/** As for instances, but a map may have its image's very name. */
async function locateImages(draft: Draft, mapFolder: string): Promise<void> {
  const isMaps = (folder: string): boolean =>
    [folder, mapFolder].every(isFolder) && realPath(folder) === realPath(mapFolder);
  const candidates = usualFolders(draft.file, false).filter((folder, i) => i === 0 || !isMaps(folder));
  const probes = probesOf(draft.images).map(({ name }) => name);
  draft.folder = chooseFolder(draft, candidates, (folder) => filesFound(folder, probes), probes);
  await findMovedImages(draft);
}
