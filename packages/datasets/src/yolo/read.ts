import { dirname, join, relative, resolve } from 'node:path';
import { MasklineError } from '@maskline/core';
import { locateError } from '@maskline/core/plugin';
import { filesBelow, imagePath, isFolder, isImageName, MAX_LIST_SIZE, readLines, withSlashes } from '../files.js';
import { completeImages } from '../image-files.js';
import { namedImage } from '../image-folder.js';
import type { DatasetOptions } from '../options.js';
import { Draft, type DraftImage } from '../store/draft.js';
import { findPath, MAX_CLASSES, yamlLayout } from './data-yaml.js';
import { LabelFiles } from './label-files.js';
import { folderLayout, type YoloLayout } from './layout.js';
import { readYoloLine } from './line.js';

/** Reads one split of a YOLO dataset, from its YAML file or its folder. */
export async function readYolo(path: string, options: DatasetOptions): Promise<Draft> {
  const draft = new Draft('yolo', path, options);
  const layout = isFolder(path) ? folderLayout(path, options) : yamlLayout(draft);
  draft.folder = layout.root;
  draft.keypointPairs = layout.keypointPairs;
  const files = layout.sources.flatMap((source) =>
    isFolder(source) ? imagesBelow(source) : listedImages(source, draft),
  );
  for (const file of new Set(files)) draft.images.push(namedImage(withSlashes(relative(layout.root, file))));
  // Labels are fractions, so sizes must come from headers. The YAML file may name folders anywhere.
  await completeImages(draft, { mayLeaveFolder: true });

  const labelFiles = new LabelFiles(layout);
  for (const image of draft.images) {
    const file = labelFiles.find(imagePath(draft.folder, image.name));
    if (file) addLabels(draft, layout, image, file);
    else
      draft.findings.warn('NO_LABEL_FILE', 'the image has no label file, so it has no objects', { imageId: image.id });
  }
  // A list may well pick only some of a folder's images.
  for (const file of layout.sources.every(isFolder) ? labelFiles.unused() : []) {
    draft.findings.warn('LABELS_WITHOUT_IMAGE', 'the label file has no image, and is not read', { file });
  }
  for (const category of layout.categories ?? numberedCategories(draft)) draft.categories.push(category);
  return draft;
}

function imagesBelow(folder: string): string[] {
  const names = filesBelow(folder).filter(isImageName);
  return names.map((name) => join(folder, name));
}

function listedImages(list: string, draft: Draft): string[] {
  const lines = readLines(list, MAX_LIST_SIZE).filter(Boolean);
  return lines.map((written) => {
    const found = findPath([dirname(list), draft.folder], written);
    if (found?.moved)
      draft.findings.warn('FOREIGN_PATH', `${written} is not here; ${found.path} is used`, { file: list });
    return found?.path ?? resolve(dirname(list), withSlashes(written));
  });
}

function addLabels(draft: Draft, { categories, keypointShape }: YoloLayout, image: DraftImage, file: string): void {
  const imageId = image.id;
  let lines: string[];
  try {
    lines = readLines(file);
  } catch (error) {
    return draft.rejectImage(image, locateError(error, { imageId }));
  }
  // An image that cannot be read is already an error, but its lines are still checked.
  const size = image.unreadable ? { width: 1, height: 1 } : image;
  const classCount = categories?.length ?? MAX_CLASSES;
  const seen = new Set<string>();
  for (const [index, line] of lines.entries()) {
    if (line === '' || line.startsWith('#')) continue;
    if (seen.has(line)) {
      draft.findings.warn('REPEATED_LINE', `line ${index + 1} repeats an earlier one, and is left out`, { file });
      continue;
    }
    seen.add(line);
    const id = draft.annotationCount + 1;
    try {
      const { classIndex, ...geometry } = readYoloLine(line, size, keypointShape);
      if (classIndex >= classCount) {
        const reason = `the class is ${classIndex}, but classes run from 0 to ${classCount - 1}`;
        throw new MasklineError('UNKNOWN_CATEGORY', reason, { actual: classIndex });
      }
      draft.addAnnotation(imageId, classIndex, { id, crowd: false, ...geometry }, file);
    } catch (error) {
      const { code, reason, expected, actual, kind } = locateError(error, {});
      if (kind !== 'data') throw error;
      draft.rejectAnnotation(
        new MasklineError(code, `line ${index + 1}: ${reason}`, { file, imageId, expected, actual }),
      );
    }
  }
}

function numberedCategories({ categoryReferences, findings, file }: Draft): { id: number; name: string }[] {
  findings.warn('NO_CLASS_NAMES', 'the classes have no names, so they are named by their numbers', { file });
  const length = categoryReferences.ids.reduce<number>((count, id) => Math.max(count, Number(id) + 1), 0);
  return Array.from({ length }, (_, id) => ({ id, name: String(id) }));
}
