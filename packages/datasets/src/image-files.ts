import { realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { MasklineError } from '@maskline/core';
import { locateError, MAX_PIXELS } from '@maskline/core/plugin';
import { readPicture } from '@maskline/pixels';
import { imagePath, isFile, isFolder, leadsOutside } from './files.js';
import { show } from './findings.js';
import type { Draft, DraftImage } from './store/draft.js';

const PROBES = 256;
const READS_IN_FLIGHT = 16;

/** Some names from all over the list: enough to tell folders apart, and few enough to be quick. */
export function probesOf<T>(all: readonly T[]): T[] {
  const step = Math.ceil(all.length / PROBES);
  return all.filter((_, position) => position % step === 0);
}

export function countFound(folder: string, names: readonly string[]): number {
  return names.filter((name) => !leadsOutside(folder, name) && isFile(imagePath(folder, name))).length;
}

/** The `images` option, or else the candidate that holds the most of the images. A tie is refused. */
export function chooseFolder(draft: Draft, candidates: readonly string[], score: (folder: string) => number): string {
  if (draft.options.images) return resolve(draft.options.images);
  const distinct = new Map(
    candidates
      .filter(isFolder)
      .reverse()
      .map((folder) => [realpathSync(folder), folder]),
  );
  const [best, second] = [...distinct.values()]
    .map((folder) => ({ folder: resolve(folder), found: score(folder) }))
    .filter(({ found }) => found > 0)
    .sort((a, b) => b.found - a.found);
  if (!best) {
    const message = 'the images are not in any of the usual places; name their folder with images (--images)';
    draft.findings.warn('IMAGES_NOT_FOUND', message, { file: draft.file });
    return resolve(candidates[0]);
  }
  if (second?.found !== best.found) return best.folder;
  const reason = `the images could be in ${best.folder} or in ${second.folder}; choose with images (--images)`;
  throw new MasklineError('AMBIGUOUS_DATASET', reason, { file: draft.file, kind: 'usage' });
}

/** Calls `work` for each index, a few at a time, with no queue that grows with the count. */
export async function forEachIndex(count: number, work: (index: number) => Promise<void>): Promise<void> {
  let next = 0;
  const lane = async (): Promise<void> => {
    while (next < count) await work(next++);
  };
  await Promise.all(Array.from({ length: READS_IN_FLIGHT }, lane));
}

/** Refuses names that leave the folder and sizes past the limit, and reads the sizes that are unknown from headers. */
export async function completeImages(draft: Draft, { mayLeaveFolder = false } = {}): Promise<void> {
  const { folder, file, options } = draft;
  const unsized: DraftImage[] = [];
  for (const image of draft.images) {
    const { id: imageId, name, width, height } = image;
    if (image.unreadable) continue;
    if (!mayLeaveFolder && !options.allowOutsideFiles && leadsOutside(folder, name)) {
      const reason = `the file name ${show(name)} leads outside ${folder}; set allowOutsideFiles if that is meant`;
      rejectFile(draft, image, new MasklineError('OUTSIDE_FOLDER', reason, { file, imageId, actual: name }));
    } else if (width * height > MAX_PIXELS) {
      const reason = `${width}x${height} is past the limit of ${MAX_PIXELS} pixels; cut the image into tiles`;
      rejectFile(draft, image, new MasklineError('TOO_MANY_PIXELS', reason, { file, imageId, expected: MAX_PIXELS }));
    } else if (width === 0) unsized.push(image);
  }
  // Errors are reported in the images' order, not in the order that the reads end.
  const errors = new Array<MasklineError | undefined>(unsized.length);
  await forEachIndex(unsized.length, async (position) => {
    const image = unsized[position];
    const path = imagePath(folder, image.name);
    try {
      ({ width: image.width, height: image.height } = await readPicture(path, { exif: options.exif }));
    } catch (error) {
      errors[position] = locateError(error, { file: path, imageId: image.id });
    }
  });
  errors.forEach((error, position) => error && rejectFile(draft, unsized[position], error));
}

export function rejectFile(draft: Draft, image: DraftImage, error: MasklineError): void {
  Object.assign(image, { width: 0, height: 0, unreadable: true });
  draft.rejectImage(image, error);
}
