import { MasklineError } from '@maskline/core';
import { toId } from '@maskline/core/plugin';
import { CocoAnnotations } from '../coco/annotations.js';
import { show } from '../findings.js';
import { SEGMENT_ANYTHING } from '../foreign/kinds.js';
import { setDeclaredSize } from '../image-files.js';
import { isObject } from '../options.js';
import { type LabelFile, readLabelFiles } from '../per-image/label-files.js';
import { type FolderSplit, folderSplits, recogniseFolder } from '../per-image/layout.js';
import type { Reader } from '../readers/reader.js';
import type { Draft } from '../store/draft.js';
import type { Fields } from '../store/records.js';

const OBJECT = { id: 1, name: 'object' };

/** SA-1B's layout: for each image a JSON file with its COCO annotations, which have no categories. */
export const segmentAnythingReader: Reader<FolderSplit> = {
  takesBoxFormat: true,
  givesWay: true,
  recognise: (path, options) => recogniseFolder(path, options, SEGMENT_ANYTHING),
  splits: (path, options) => folderSplits(path, options, SEGMENT_ANYTHING),

  async read(draft, split) {
    draft.categories = [OBJECT];
    const annotations = new CocoAnnotations(draft);
    const read = (labels: LabelFile): void => addFile(draft, annotations, labels);
    await readLabelFiles(draft, split, { kind: SEGMENT_ANYTHING, key: 'image', fromList, read });
    annotations.finish();
  },

  categories: () => [OBJECT],
};

/** The mask generator's list says nothing of its image, but each mask has the image's size. */
function fromList(annotations: readonly unknown[], hasImage: boolean): Fields | undefined {
  const [first] = annotations;
  if (!hasImage && !(isObject(first) && 'predicted_iou' in first)) return undefined;
  const size = isObject(first) && isObject(first.segmentation) ? first.segmentation.size : undefined;
  const [height, width] = Array.isArray(size) ? (size as unknown[]) : [];
  return { image: { width, height }, annotations };
}

function addFile(draft: Draft, annotations: CocoAnnotations, labels: LabelFile): void {
  const { file, content } = labels;
  const entry = isObject(content.image) ? content.image : {};
  const fields = draft.imageFields.pick(entry);
  const image = labels.addImage({ id: toId(entry.id ?? entry.image_id), name: entry.file_name, fields });
  const refuse = (code: string, reason: string): void =>
    draft.rejectImage(image, new MasklineError(code, reason, { file, imageId: image.id }));
  if (!isObject(content.image))
    return refuse('BAD_IMAGE_ENTRY', `image must be an object, but is ${show(content.image)}`);
  setDeclaredSize(draft, image, entry.width, entry.height, file);
  if (Array.isArray(content.categories) && content.categories.length > 0) {
    return refuse(
      'NOT_INSTANCES',
      "the file has categories, and Segment Anything's have none; join the files into one COCO file",
    );
  }
  const list = content.annotations;
  if (!Array.isArray(list)) return refuse('BAD_ANNOTATION', `annotations must be a list, but are ${show(list)}`);
  for (const each of list as unknown[]) {
    if (isObject(each)) annotations.add({ category_id: OBJECT.id, ...each, image_id: image.id }, file);
    else refuse('BAD_ANNOTATION', `an annotation must be an object, but one is ${show(each)}`);
  }
}
