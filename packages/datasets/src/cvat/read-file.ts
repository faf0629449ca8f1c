import { basename, dirname, join, posix, resolve } from 'node:path';
import { MasklineError } from '@maskline/core';
import { MAX_PIXELS } from '@maskline/core/plugin';
import { UnusedShapes } from '../drawn/shape-log.js';
import { isAnyImageName, withoutExtension, withSlashes } from '../file-names.js';
import { namesByStem, subFolder } from '../files.js';
import { chooseFolder, filesFound, findMovedImages, probesOf } from '../find-images.js';
import { show } from '../findings.js';
import { completeImages, namedImage, setDeclaredSize } from '../image-files.js';
import { toName } from '../names.js';
import type { Draft } from '../store/draft.js';
import { childrenOf, scanAnnotations, type XmlElement } from './elements.js';
import { addInstances, keysOf } from './instances.js';
import { type CvatLabel, readLabels } from './labels.js';

/** Reads the images of one subset, or all if the file has no subsets. */
export async function readCvatFile(draft: Draft, subset?: string): Promise<void> {
  const { file } = draft;
  const unused = new UnusedShapes();
  let labels = new Map<string, CvatLabel>();
  await scanAnnotations(file, draft.options, (element) => {
    if (element.name === 'meta' && draft.images.length === 0) labels = readLabels(element);
    if (element.name !== 'image' || (subset !== undefined && subsetOf(element) !== subset)) return;
    const { name = '', width, height } = element.attributes;
    if (name === '') {
      const reason = `an <image> needs a name, but one has only ${show(element.attributes)}`;
      return draft.rejectStray(new MasklineError('BAD_IMAGE_ENTRY', reason, { file }));
    }
    const tags = childrenOf(element, 'tag').map(({ attributes }) => toName(attributes.label ?? ''));
    const image = { ...namedImage(withSlashes(name)), fields: draft.imageFields.pick({ ...keysOf(element), tags }) };
    draft.images.push(image);
    setDeclaredSize(draft, image, width, height, file);
    if (!image.unreadable && image.width * image.height <= MAX_PIXELS)
      addInstances(draft, image, element, labels, unused);
  });
  unused.report(draft);

  draft.categories = [...labels.values()].map(({ category }) => category);
  if (labels.size === 0) {
    draft.categories = draft.categoryReferences.ids.map((name) => ({ id: String(name), name: String(name) }));
    draft.categoriesAre = 'names';
  }
  if (draft.images.length > 0) await locateImages(draft, subset);
  await completeImages(draft);
}

/** CVAT's own name for the subset of a task that has none. */
export const subsetOf = ({ attributes }: XmlElement): string => attributes.subset || 'default';

/** An export has its images in `images`, and a project's in a folder there for each subset. */
async function locateImages(draft: Draft, subset?: string): Promise<void> {
  const own = dirname(resolve(draft.file));
  const part = subset ?? draft.split ?? withoutExtension(basename(draft.file));
  const probes = probesOf(draft.images).map(({ name }) => name);
  const namer = extensionFinder();
  const found = (folder: string): string[] =>
    filesFound(
      folder,
      probes.map((name) => namer(folder, name)),
    );
  // The subset's folder may also be the start of the images' names.
  const narrowed = (folder: string): string => {
    const inner = subFolder(folder, part);
    return inner && found(inner).length >= found(folder).length ? inner : folder;
  };
  const { images } = draft.options;
  const exported = narrowed(images ? resolve(images) : join(own, 'images'));
  const others = [own, join(own, 'data'), join(dirname(own), 'images'), dirname(own)];
  const isSettled = images !== undefined || found(exported).length > 0;
  draft.folder = isSettled ? exported : chooseFolder(draft, others.map(narrowed), found, probes);
  for (const image of draft.images) {
    const name = namer(draft.folder, image.name);
    if (name !== image.name) [image.writtenName, image.name] = [image.name, name];
  }
  await findMovedImages(draft);
}

/** The frames of a video are named without their extension. */
function extensionFinder(): (folder: string, name: string) => string {
  const listings = new Map<string, Map<string, string[]>>();
  return (folder, name) => {
    if (isAnyImageName(name)) return name;
    const place = join(folder, dirname(name));
    const listing = listings.get(place) ?? namesByStem(place, isAnyImageName);
    listings.set(place, listing);
    const files = listing.get(posix.basename(name).normalize());
    return files?.length === 1 ? posix.join(posix.dirname(name), files[0]) : name;
  };
}
