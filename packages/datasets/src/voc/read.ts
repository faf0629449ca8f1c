import { join, posix, relative } from 'node:path';
import { isMasklineError, type MasklineError } from '@maskline/core';
import { locateError } from '@maskline/core/plugin';
import { setDeclaredSize } from '../coco/entries.js';
import { stemOf, withSlashes } from '../files.js';
import { completeImages, rejectFile } from '../image-files.js';
import { type DatasetOptions, pickFields } from '../options.js';
import { Draft, type DraftImage } from '../store/draft.js';
import { readInstanceMap } from './instance-map.js';
import { vocLayout } from './layout.js';
import { readVocFile, type VocFile } from './xml.js';

/** Reads Pascal VOC: its own layout, or a folder of XML files as labelImg and Roboflow write it. */
export async function readVoc(path: string, options: DatasetOptions): Promise<Draft> {
  const draft = new Draft('voc', path, options);
  const { stems, xmlFolder, imagesFolder, xmlFiles, imageFiles, instanceMaps } = vocLayout(draft);
  draft.folder = imagesFolder;

  const names = new Set<string>();
  const read = (stem: string): VocFile | MasklineError => {
    const content = tryToRead(xmlFiles.get(stem) ?? join(xmlFolder, `${stem}.xml`));
    if (!isMasklineError(content)) for (const { name } of content.objects) names.add(name);
    return content;
  };
  for (const stem of stems) {
    const content = read(stem);
    const parsed = isMasklineError(content) ? undefined : content;
    // Files are often renamed after labelling, so the XML file's own name counts for more than its <filename>.
    const stated = posix.basename(withSlashes(parsed?.fileName || `${stem}.jpg`));
    const file = imageFiles.get(stem) ?? imageFiles.get(stemOf(stated));
    const name = file ? relative(draft.folder, file) : stated;
    const image = {
      id: stem,
      name,
      width: 0,
      height: 0,
      fields: parsed && pickFields(parsed.element, options.imageFields),
    };
    draft.images.push(image);
    if (isMasklineError(content)) rejectFile(draft, image, locateError(content, { imageId: stem }));
    else await addObjects(draft, image, content, xmlFiles.get(stem), instanceMaps.get(stem));
  }
  // Classes are gathered from outside the split too, so that every split has the same labels.
  for (const stem of xmlFiles.keys()) if (!stems.has(stem)) read(stem);
  const ids = new Map([...names].sort().map((name, position) => [name, position + 1]));
  for (const [name, id] of ids) draft.categories.push({ id, name });
  draft.categoryReferences.rename((name) => ids.get(name as string));
  await completeImages(draft);
  return draft;
}

function tryToRead(file: string): VocFile | MasklineError {
  try {
    return readVocFile(file);
  } catch (error) {
    return locateError(error, { file });
  }
}

async function addObjects(
  draft: Draft,
  image: DraftImage,
  content: VocFile,
  file?: string,
  map?: string,
): Promise<void> {
  const { options, findings } = draft;
  const { size, objects } = content;
  setDeclaredSize(draft, image, size.width, size.height, file);
  const shapes = await (map ? readInstanceMap(map, objects.length, image) : Promise.resolve([])).catch((error) => {
    draft.rejectImage(image, locateError(error, { file: map, imageId: image.id }));
    return [];
  });
  objects.forEach(({ name, box, difficult, element }, position) => {
    if (difficult && options.difficult === 'drop') {
      draft.annotationCount++;
      return findings.warn('NOT_SELECTED', 'difficult objects are left out', { file });
    }
    const crowd = difficult && options.difficult === 'crowd';
    const fields = { ...pickFields(element, options.fields), difficult };
    draft.addAnnotation(
      image.id,
      name,
      { id: draft.annotationCount + 1, crowd, box, shape: shapes[position], fields },
      file,
    );
  });
}
