import { MasklineError } from '@maskline/core';
import { MAX_PIXELS } from '@maskline/core/plugin';
import { type Figure, filled, unite } from '../drawn/figures.js';
import { marksOf } from '../drawn/marks.js';
import { shapeFault, type UnusedShapes } from '../drawn/shape-log.js';
import { show } from '../findings.js';
import { setDeclaredSize } from '../image-files.js';
import { isObject } from '../options.js';
import type { LabelFile } from '../per-image/label-files.js';
import type { Annotation, Draft, DraftImage } from '../store/draft.js';
import type { Fields } from '../store/records.js';
import type { Classes } from './classes.js';
import { sortShapes } from './objects.js';
import { figureOf, pointsOf, readShape } from './shapes.js';

export interface LabelmeInstance {
  readonly label: string;
  readonly annotation: Omit<Annotation, 'id'>;
  /** x and y, by name. */
  readonly points: ReadonlyMap<string, readonly number[]>;
}

export interface LabelmeImage {
  readonly file: string;
  readonly image: DraftImage;
  readonly instances: readonly LabelmeInstance[];
}

/** An entry's keys, and as keys of their own its flags and X-AnyLabeling's attributes. */
const withFlags = (entry: Fields): Fields => ({
  ...(isObject(entry.attributes) && entry.attributes),
  ...(isObject(entry.flags) && entry.flags),
  ...entry,
});

/** Adds the file's image, and gives its instances. With a bad shape the image is bad, and has none. */
export async function readLabelmeFile(
  draft: Draft,
  labels: LabelFile,
  classes: Classes,
  unusedShapes: UnusedShapes,
): Promise<LabelmeImage> {
  const { file, content } = labels;
  const isEmbedded = typeof content.imageData === 'string' && content.imageData !== '';
  const image = labels.addImage({
    name: content.imagePath,
    fields: draft.imageFields.pick(withFlags(content)),
    isEmbedded,
  });
  const place = { file, imageId: image.id };
  setDeclaredSize(draft, image, content.imageWidth, content.imageHeight, file);
  const none = { file, image, instances: [] };
  if (!Array.isArray(content.shapes)) {
    const reason = `shapes must be a list, but are ${show(content.shapes)}`;
    draft.rejectImage(image, new MasklineError('BAD_ANNOTATION', reason, place));
    return none;
  }

  let number = 0;
  const warn = (code: string, message: string): void => draft.findings.warn(code, `shape ${number}: ${message}`, place);
  try {
    const { objects, unused } = sortShapes(content.shapes.map((entry) => readShape(entry, ++number)));
    classes.add(objects);
    for (const kind of unused) unusedShapes.add(kind, place);
    if (image.unreadable || image.width * image.height > MAX_PIXELS) return none;
    const instances: LabelmeInstance[] = [];
    for (const { label, parts, points: pointShapes } of objects) {
      const figures: Figure[] = [];
      for (const part of parts) {
        ({ number } = part);
        const figure = await figureOf(part, image, warn);
        if (figure) figures.push(parts.length > 1 ? filled(figure) : figure);
      }
      if (figures.length === 0) continue;
      const points = new Map<string, number[]>();
      for (const point of pointShapes) {
        ({ number } = point);
        points.set(point.label, pointsOf(point, [1]));
      }
      const keys = withFlags(parts[0].entry);
      const about = { ...marksOf(keys), fields: draft.fields.pick(keys) };
      instances.push({ label, annotation: { ...unite(figures), ...about }, points });
    }
    return { file, image, instances };
  } catch (error) {
    draft.rejectImage(image, shapeFault(error, number, place));
    return none;
  }
}
