import { UnusedShapes } from '../drawn/shape-log.js';
import { LABELME } from '../foreign/kinds.js';
import { type LabelFile, readLabelFiles } from '../per-image/label-files.js';
import { type FolderSplit, folderSplits, recogniseFolder } from '../per-image/layout.js';
import { relatedSplits, splitsAround } from '../readers/related-splits.js';
import type { Reader } from '../readers/reader.js';
import type { Draft } from '../store/draft.js';
import { Classes } from './classes.js';
import { type LabelmeImage, readLabelmeFile } from './read-file.js';

const VISIBLE = 2;

/** LabelMe's JSON files, one for each image, and those of the tools that write the same. */
export const labelmeReader: Reader<FolderSplit> = {
  givesWay: true,
  recognise: (path, options) => recogniseFolder(path, options, LABELME),
  splits: (path, options) => folderSplits(path, options, LABELME),
  read: readLabelmeSplit,
  categories: async (split, options) => (await new Classes().addSplit(split, options)).list(),
};

async function readLabelmeSplit(draft: Draft, split: FolderSplit, all: readonly FolderSplit[]): Promise<void> {
  const [classes, unused] = [new Classes(), new UnusedShapes()];
  // A keypoint's place in its list is known only when all names are.
  const posed: LabelmeImage[] = [];
  const read = async (labels: LabelFile): Promise<void> => {
    const image = await readLabelmeFile(draft, labels, classes, unused);
    if (image.instances.some(({ points }) => points.size > 0)) posed.push(image);
    else addInstances(draft, image);
  };
  await readLabelFiles(draft, split, { kind: LABELME, key: 'shapes', read });
  unused.report(draft);

  const own = new Set(classes.list().map(({ name }) => name));
  const around = posed.length > 0 ? await splitsAround(labelmeReader, split, all) : [];
  for (const other of relatedSplits(split, around)) {
    await classes.addSplit(other, draft.options);
  }
  draft.categories = classes.list().filter(({ name, keypoints }) => own.has(name) || keypoints);
  draft.categoriesAre = 'names';
  const pointNames = new Map(draft.categories.map(({ name, keypoints }) => [name, keypoints]));
  for (const image of posed) addInstances(draft, image, pointNames);
}

function addInstances(
  draft: Draft,
  { file, image, instances }: LabelmeImage,
  pointNames?: ReadonlyMap<string, readonly string[] | undefined>,
): void {
  for (const { label, annotation, points } of instances) {
    const keypoints = (points.size > 0 ? pointNames?.get(label) : undefined)?.flatMap((name) => {
      const point = points.get(name);
      return point ? [...point, VISIBLE] : [0, 0, 0];
    });
    draft.addAnnotation(image.id, label, { ...annotation, id: draft.annotationCount + 1, keypoints }, file);
  }
}
