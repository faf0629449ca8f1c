import { join } from 'node:path';
import { MasklineError } from '@maskline/core';
import { polygonExtent, smallestRectangle } from '@maskline/masks';
import { dataFault } from '../faults.js';
import { isAnyImageName, isImageName } from '../file-names.js';
import { namesByStem } from '../files.js';
import { chooseFolder } from '../find-images.js';
import { completeImages, rejectFile, sharedLabels, warnOfLeftOut } from '../image-files.js';
import { readInTurn } from '../many-files.js';
import type { Draft, DraftImage } from '../store/draft.js';
import { readLines } from '../text-files.js';
import { addNamesIn, type ListedClasses, listedClasses } from './classes.js';
import { type DotaSplit, labelFilesIn } from './layout.js';
import { readDotaLine, readHeader, untangled } from './line.js';

/** In pixels. Thinner than this, the corners lie on one line. */
const THINNEST = 1e-6;

export async function readDotaSplit(draft: Draft, split: DotaSplit): Promise<void> {
  const { findings, options } = draft;
  const labelFiles = labelFilesIn(split.labelFolder);
  draft.folder = chooseFolder(draft, split.imageFolders, (folder) =>
    [...namesByStem(folder, isAnyImageName)].flatMap(([stem, [name]]) =>
      labelFiles.has(stem) ? join(folder, name) : [],
    ),
  );
  const imageFiles = namesByStem(draft.folder, isAnyImageName);
  if (imageFiles.size === 0) {
    const reason = 'there are no images for these labels; name their folder with `images`';
    throw new MasklineError('NO_IMAGES', reason, { file: split.labelFolder });
  }
  const labels = new DotaLabels(draft, await listedClasses(split));
  await readInTurn(options, 'label files', [...imageFiles], async ([stem, namesakes]) => {
    const file = labelFiles.get(stem);
    const names = namesakes.some(isImageName) ? namesakes.filter(isImageName) : namesakes;
    if (file) return labels.add({ id: stem, name: names[0], width: 0, height: 0 }, file, names);
    if (!isImageName(names[0])) return warnOfLeftOut(draft, [join(draft.folder, names[0])]);
    draft.images.push({ id: stem, name: names[0], width: 0, height: 0 });
    findings.warn('NO_LABEL_FILE', 'the image has no label file, so it has no objects', { imageId: stem });
  });
  for (const [stem, file] of labelFiles) {
    if (imageFiles.has(stem)) continue;
    findings.warn('LABELS_WITHOUT_IMAGE', 'the label file has no image, and is not read', { file });
    // Its classes count, as they do when another split is opened.
    await addNamesIn(file, labels.names);
  }
  labels.finish();
  await completeImages(draft);
}

class DotaLabels {
  readonly names = new Set<string>();

  constructor(
    private readonly draft: Draft,
    private readonly listed?: ListedClasses,
  ) {}

  /** `namesakes` are the image files that the labels could be for. */
  async add(bare: DraftImage, file: string, namesakes: readonly string[]): Promise<void> {
    const { draft } = this;
    const imageId = bare.id;
    let lines: string[];
    try {
      lines = await readLines(file);
    } catch (error) {
      draft.images.push(bare);
      return draft.rejectImage(bare, dataFault(error, { imageId }));
    }
    const headers: [string, string][] = [];
    const seen = new Set<string>();
    for (const [index, line] of lines.entries()) {
      if (line === '' || line.startsWith('#')) continue;
      const header = seen.size === 0 ? readHeader(line) : undefined;
      const warn = (code: string, fault: string): void =>
        draft.findings.warn(code, `line ${index + 1} ${fault}`, { file, imageId });
      try {
        if (header) headers.push(header);
        else if (seen.has(line)) warn('REPEATED_LINE', 'repeats an earlier one, and is left out');
        else {
          seen.add(line);
          this.addLine(bare, line, file, warn);
        }
      } catch (error) {
        const { code, reason, actual } = dataFault(error);
        draft.rejectAnnotation(new MasklineError(code, `line ${index + 1}: ${reason}`, { file, imageId, actual }));
      }
    }
    const image = { ...bare, fields: draft.imageFields.pick(Object.fromEntries(headers)) };
    draft.images.push(image);
    if (namesakes.length > 1) rejectFile(draft, image, sharedLabels(file, namesakes, image));
  }

  finish(): void {
    const { draft, listed, names } = this;
    draft.categories = listed ? [...listed.categories] : [...names].map((name) => ({ id: name, name }));
    if (!listed) draft.categoriesAre = 'names';
  }

  private addLine(image: DraftImage, line: string, file: string, warn: (code: string, fault: string) => void): void {
    const { draft } = this;
    const { name, difficulty, corners: written } = readDotaLine(line);
    this.names.add(name);
    const category = this.listed ? this.listed.idOf(name) : name;
    const corners = untangled(written);
    if (corners !== written) warn('CROSSED_CORNERS', 'has corners whose sides cross; they are put in order');
    if (smallestRectangle([corners])![3] < THINNEST) {
      draft.annotationCount++;
      return warn('BOX_DROPPED', 'has corners that enclose no area; the instance is dropped');
    }
    const difficult = difficulty > 0;
    const fields = { ...draft.fields.pick({ difficult, difficulty }), difficult };
    const geometry = { box: polygonExtent([corners]), shape: [corners], corners };
    const annotation = { id: draft.annotationCount + 1, crowd: false, ...geometry, fields, difficult };
    draft.addAnnotation(image.id, category, annotation, file);
  }
}
