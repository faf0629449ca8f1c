// Writes `truth.json`, `bbox.json` and `segm.json` into a folder, for a number of images. As a detector's, the results
// have 100 detections an image, float32 values with all their digits, and masks beside their boxes.
import { open, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { createRandom, type Matrix, type Size } from '@maskline/core';
import { encodeCounts, fillPolygons, polygonExtent } from '@maskline/masks';
import { ANNOTATIONS_PER_IMAGE, generateInstances } from '../large-file/generate.js';

const DETECTIONS = 100;
/** Detections near each object, each further off than the last. */
const GUESSES = 3;
/** Stray detections take their shapes from so many, since filling each anew would take longer than scoring it. */
const STRAY_SHAPES = 1000;

interface Annotation {
  readonly image_id: number;
  readonly category_id: number;
  readonly iscrowd: number;
  readonly segmentation: number[][];
}

interface Instances {
  readonly images: (Size & { id: number })[];
  readonly annotations: Annotation[];
  readonly categories: { id: number }[];
}

/** Members of a result, as JSON. */
interface Geometry {
  readonly bbox: string;
  readonly segmentation: string;
}

const [folder, imageCount] = process.argv.slice(2);
const random = createRandom(2);
const pick = <T>(choices: readonly T[]): T => choices[Math.floor(random.between(0, choices.length))];

/** An object's outline, moved and scaled by up to a share of its size. */
function near({ segmentation: parts }: Annotation, error: number, size: Size): Geometry {
  const [left, top, right, bottom] = polygonExtent(parts);
  const [scaleX, scaleY, shiftX, shiftY] = [1, 1, 0, 0].map((value) => value + random.between(-error, error));
  const [x, y] = [left + shiftX * (right - left), top + shiftY * (bottom - top)];
  const matrix: Matrix = [scaleX, 0, x - scaleX * left, 0, scaleY, y - scaleY * top];
  const counts = encodeCounts(fillPolygons(parts, size, matrix).counts);
  return {
    bbox: JSON.stringify([x, y, scaleX * (right - left), scaleY * (bottom - top)].map(Math.fround)),
    segmentation: JSON.stringify({ size: [size.height, size.width], counts }),
  };
}

await generateInstances(join(folder, 'truth.json'), Math.floor(Number(imageCount) * ANNOTATIONS_PER_IMAGE));
const { images, annotations, categories } = JSON.parse(await readFile(join(folder, 'truth.json'), 'utf8')) as Instances;
const objects = new Map(images.map(({ id }): [number, Annotation[]] => [id, []]));
for (const annotation of annotations) if (!annotation.iscrowd) objects.get(annotation.image_id)!.push(annotation);

const strays = new Map<string, Geometry[]>();
const straysOf = ({ width, height }: Size): Geometry[] => {
  const key = `${width}x${height}`;
  if (!strays.has(key)) {
    const alike = images.filter((image) => image.width === width && image.height === height);
    const sources = alike.flatMap(({ id }) => objects.get(id)!);
    strays.set(
      key,
      Array.from({ length: STRAY_SHAPES }, () => near(pick(sources), 0.3, { width, height })),
    );
  }
  return strays.get(key)!;
};

const [boxes, masks] = await Promise.all(['bbox.json', 'segm.json'].map((name) => open(join(folder, name), 'w')));
for (const [index, image] of images.entries()) {
  const own = objects.get(image.id)!;
  const detections = own.flatMap((object) =>
    Array.from({ length: GUESSES }, (_, guess) => ({
      category: object.category_id,
      score: random.between(0.1, 1) / (guess + 1),
      ...near(object, 0.14 * (guess + 1), image),
    })),
  );
  while (detections.length < DETECTIONS) {
    // Most of a model's false detections are of a class that is in the image.
    const category = own.length > 0 && random.chance(0.6) ? pick(own).category_id : pick(categories).id;
    detections.push({ category, score: 0.6 * random.between(0, 1) ** 4, ...pick(straysOf(image)) });
  }
  const ranked = detections.sort((a, b) => b.score - a.score).slice(0, DETECTIONS);
  const heads = ranked.map(
    ({ category, score, bbox }) =>
      `{"image_id": ${image.id}, "category_id": ${category}, "bbox": ${bbox}, "score": ${Math.fround(score)}`,
  );
  const start = index === 0 ? '[' : ', ';
  await boxes.write(start + heads.map((head) => `${head}}`).join(', '));
  await masks.write(start + heads.map((head, i) => `${head}, "segmentation": ${ranked[i].segmentation}}`).join(', '));
}
for (const file of [boxes, masks]) {
  await file.write(']');
  await file.close();
}
