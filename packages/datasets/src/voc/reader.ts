import { join, posix } from 'node:path';
import { type Category, isMasklineError, type MasklineError } from '@maskline/core';
import { locateError } from '@maskline/core/plugin';
import { dataFault } from '../faults.js';
import { hasExtension, isAnyImageName, isImageName, stemOf, withSlashes } from '../file-names.js';
import { filesByStem, isFolder, namesByStem, namesIn, pathsIn, subFolder } from '../files.js';
import { chooseFolder, findMovedImages } from '../find-images.js';
import { fits, VOC } from '../foreign/kinds.js';
import { completeImages, rejectFile, setDeclaredSize, sharedLabels } from '../image-files.js';
import { readInTurn } from '../many-files.js';
import type { DatasetOptions } from '../options.js';
import type { Reader, Source } from '../readers/reader.js';
import type { Draft, DraftImage } from '../store/draft.js';
import { readHead } from '../text-files.js';
import { readInstanceMap } from './instance-map.js';
import { readImageSet, type VocSplit, vocSplits, xmlFilesIn } from './layout.js';
import { readVocFile, type VocFile } from './xml.js';

/** XML files that are looked into, to tell VOC's from others. */
const FILES_TRIED = 20;

/** Pascal VOC: its own layout, or folders of XML files as labelImg and Roboflow write them. */
export const vocReader: Reader<VocSplit> = {
  async recognise(path, options): Promise<Source[]> {
    if (!isFolder(path)) return [];
    let sign: Source['sign'] | undefined = options.format && 'possible';
    for (const { name, xmlFolder } of vocSplits(path, options).filter(({ list }) => !list)) {
      for (const file of [...xmlFilesIn(xmlFolder).values()].slice(0, FILES_TRIED)) {
        sign ??= 'possible';
        if (!fits(VOC, await readHead(file))) continue;
        if (name === undefined || name === options.split) return [{ path, sign: 'plain' }];
        sign = 'nested';
        break;
      }
    }
    return sign ? [{ path, sign }] : [];
  },

  splits: vocSplits,
  read: readVocSplit,
  categories: ({ xmlFolder }, options) => categoriesOf([...xmlFilesIn(xmlFolder).values()], options),
};

async function readVocSplit(draft: Draft, { root, xmlFolder, imageFolders, list }: VocSplit): Promise<void> {
  const { options } = draft;
  const xmlFiles = xmlFilesIn(xmlFolder);
  const stems = new Set(list ? await readImageSet(list, xmlFiles) : xmlFiles.keys());
  draft.folder = chooseFolder(draft, imageFolders, (folder) => {
    return namesIn(folder, (name) => isAnyImageName(name) && stems.has(stemOf(name))).map(pathsIn(folder));
  });
  const imageFiles = namesByStem(draft.folder, isAnyImageName);
  const mapFolder = options.ignoreMasks ? undefined : subFolder(root, 'SegmentationObject');
  const instanceMaps = filesByStem(mapFolder, (name) => hasExtension(name, '.png'));

  const names = new Set<string>();
  await readInTurn(options, 'XML files', [...stems], async (stem) => {
    const file = xmlFiles.get(stem) ?? join(xmlFolder, `${stem}.xml`);
    const content = await tryToRead(file);
    const parsed = isMasklineError(content) ? undefined : content;
    const stated = posix.basename(withSlashes(parsed?.fileName ?? ''));
    const matches = imagesFor(stem, stated, imageFiles);
    const fields = parsed && draft.imageFields.pick(parsed.element);
    const image = { id: stem, name: matches[0] ?? (stated || `${stem}.jpg`), width: 0, height: 0, fields };
    draft.images.push(image);
    for (const { name } of parsed?.objects ?? []) names.add(name);
    if (isMasklineError(content)) rejectFile(draft, image, locateError(content, { imageId: stem }));
    else if (matches.length > 1) rejectFile(draft, image, sharedLabels(file, matches, image));
    else await addObjects(draft, image, content, file, instanceMaps.get(stem));
  });
  // The lists of one folder share their classes.
  const unlisted = [...xmlFiles].flatMap(([stem, file]) => (stems.has(stem) ? [] : [file]));
  draft.categories = await categoriesOf(unlisted, options, names);
  draft.categoriesAre = 'names';
  await findMovedImages(draft);
  await completeImages(draft);
}

/** Files are often renamed after labelling, so the XML file's own name counts first, and then its <filename>. */
function imagesFor(stem: string, stated: string, imageFiles: ReadonlyMap<string, string[]>): string[] {
  const matches = imageFiles.get(stem) ?? imageFiles.get(stemOf(stated)) ?? imageFiles.get(stated.normalize()) ?? [];
  if (matches.length < 2) return matches;
  const tests = [
    isImageName,
    (name: string): boolean => name.normalize().toLowerCase() === stated.normalize().toLowerCase(),
    (name: string): boolean => name.normalize() === stated.normalize(),
  ];
  return tests.reduce((left, test) => (left.some(test) ? left.filter(test) : left), matches);
}

async function categoriesOf(
  files: readonly string[],
  options: DatasetOptions,
  names = new Set<string>(),
): Promise<Category[]> {
  await readInTurn(options, 'XML files of other splits, for their classes', files, async (file) => {
    const content = await tryToRead(file);
    if (!isMasklineError(content)) for (const { name } of content.objects) names.add(name);
  });
  return [...names].map((name) => ({ id: name, name }));
}

const tryToRead = (file: string): Promise<VocFile | MasklineError> =>
  readVocFile(file).catch((error: unknown) => dataFault(error, { file }));

async function addObjects(
  draft: Draft,
  image: DraftImage,
  content: VocFile,
  file: string,
  map?: string,
): Promise<void> {
  const { options, findings } = draft;
  const { size, objects } = content;
  setDeclaredSize(draft, image, size.width, size.height, file);
  const masks = await (map ? readInstanceMap(map, objects.length, image) : Promise.resolve([])).catch((error) => {
    draft.rejectImage(image, dataFault(error, { file: map, imageId: image.id }));
    return [];
  });
  objects.forEach(({ name, box, shape, corners, writtenBox, difficult, element, warnings }, position) => {
    for (const { code, message } of warnings) {
      if (code !== 'UNREAD_POLYGON' || !options.ignoreMasks) findings.warn(code, message, { file });
    }
    const mask = masks[position];
    const fields = { ...draft.fields.pick(element), difficult };
    draft.fields.notice(fields);
    const written = writtenBox && { box: writtenBox, shape: mask };
    const id = draft.annotationCount + 1;
    draft.addAnnotation(
      image.id,
      name,
      { id, crowd: false, box, shape: mask ?? shape, corners, fields, difficult, written },
      file,
    );
  });
}
