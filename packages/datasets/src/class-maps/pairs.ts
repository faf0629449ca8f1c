// Finds each map's image.
import { basename, join, resolve } from 'node:path';
import { MasklineError } from '@maskline/core';
import { groupBy, isAnyImageName, isImageName, stemOf } from '../file-names.js';
import { filesBelow, imagePath, isFolder, realPath, subFolder } from '../files.js';
import { chooseFolder } from '../find-images.js';
import { show } from '../findings.js';
import { rejectFile, sharedLabels } from '../image-files.js';
import type { Draft, DraftImage } from '../store/draft.js';
import { readImageSet } from '../voc/layout.js';
import { imageFoldersNear, imageStemOf, mapsIn, type MapSplit, withoutSuffix } from './layout.js';

/** Adds a split's images to the draft, and gives the name of each one's map. */
export async function pairImages(draft: Draft, { folder, list, name: split }: MapSplit): Promise<string[]> {
  const { findings, options } = draft;
  const maps = mapsIn(folder);
  const stems = [...new Set(list ? await readImageSet(list, maps) : maps.keys())];
  const mapNames = new Set(maps.values());
  const listings = new Map<string, Map<string, string[]>>();
  const imagesIn = (place: string): Map<string, string[]> => {
    if (!listings.has(place)) {
      const names = isFolder(place) ? filesBelow(place).filter(isAnyImageName) : [];
      const isOwn = names.length > 0 && realPath(place) === realPath(folder);
      listings.set(place, groupBy(isOwn ? names.filter((name) => !mapNames.has(name)) : names, imageStemOf));
    }
    return listings.get(place)!;
  };
  const matchesIn = (place: string, stem: string): string[] => {
    const names = imagesIn(place).get(stem) ?? imagesIn(place).get(withoutSuffix(stem)) ?? [];
    return names.some(isImageName) ? names.filter(isImageName) : names;
  };
  const found = (place: string): string[] =>
    stems.flatMap((stem) => matchesIn(place, stem).map((name) => join(place, name)));
  const given = options.images && resolve(options.images);
  draft.folder = given
    ? (subFolder(given, split ?? basename(folder)) ?? given)
    : chooseFolder(draft, [...imageFoldersNear(folder), folder], found);
  if (given && found(draft.folder).length === 0) draft.folder = given;

  const paired = new Set<string>();
  for (const stem of stems) {
    const file = imagePath(folder, maps.get(stem) ?? `${stem}.png`);
    const matches = matchesIn(draft.folder, stem);
    const [name = `${stem}.jpg`] = matches;
    const image: DraftImage = { id: stemOf(name), name, width: 0, height: 0 };
    draft.images.push(image);
    for (const match of matches) paired.add(match);
    if (matches.length > 1) rejectFile(draft, image, sharedLabels(file, matches, image));
    else if (matches.length === 0) {
      const reason = `no image in ${draft.folder} has the map's name, ${show(stem)}; name the right folder with \`images\``;
      rejectFile(draft, image, new MasklineError('MISSING_IMAGE', reason, { file, imageId: image.id }));
    } else if (image.id !== stem) {
      findings.warn('MAP_FOUND_BY_SUFFIX', `${show(basename(file))} is taken as the map of ${show(name)}`, { file });
    }
  }
  if (paired.size === 0 && stems.length > 0 && !given) {
    const message = 'the images are not in any of the usual places; name their folder with `images`';
    findings.warn('IMAGES_NOT_FOUND', message, { file: draft.file });
  }
  for (const name of list ? [] : [...imagesIn(draft.folder).values()].flat()) {
    if (paired.has(name)) continue;
    findings.warn('IMAGE_WITHOUT_MAP', 'the image has no map, and is left out', { file: join(draft.folder, name) });
  }
  return stems.map((stem) => maps.get(stem) ?? `${stem}.png`);
}
