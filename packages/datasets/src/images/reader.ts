import { join, resolve } from 'node:path';
import { isAnyImageName, isImageName, isOtherImageName } from '../file-names.js';
import { filesBelow, isFolder, namesIn } from '../files.js';
import { findLabelsOf } from '../foreign/find.js';
import { completeImages, namedImage, warnOfLeftOut } from '../image-files.js';
import type { Reader } from '../readers/reader.js';

/** The images in and below a folder, with no labels. */
export const imagesReader: Reader = {
  recognise(path, { format }) {
    if (format && isFolder(path)) return [{ path, sign: 'plain' }];
    const names = namesIn(path);
    // Labels may be hiding in any folder below.
    const isFlat = (): boolean => names.every((name) => isImageName(name) || !isFolder(join(path, name)));
    return names.some(isAnyImageName) && isFlat() ? [{ path, sign: 'unlabelled' }] : [];
  },

  splits: (path) => [{ path, categorySource: path }],

  async read(draft, { path }) {
    draft.folder = resolve(path);
    const names = filesBelow(path);
    const [usual, others] = [names.filter(isImageName), names.filter(isOtherImageName)];
    for (const name of usual.length > 0 ? usual : others) draft.images.push(namedImage(name));
    if (usual.length > 0) warnOfLeftOut(draft, others);
    await completeImages(draft);
    const labels = draft.options.format ? undefined : await findLabelsOf(usual.map((name) => join(draft.folder, name)));
    if (labels) {
      const message = `the images are opened without labels, though one has ${labels.kind.name} in a folder nearby`;
      draft.findings.warn('LABELS_NEARBY', message, { file: labels.file });
    }
  },

  categories: () => [],
};
