// Mask operations on every polygon instance of the real data, one image at a time, in masks a second.
// Like pycocotools', they start from and end in compressed strings.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createRuns, decodeCounts, encodeCounts, fillPolygons, fromBitmap, iouMatrix, toBitmap } from '@maskline/masks';
import type { Size } from '@maskline/masks';
import { jobFromArguments } from '../job.js';
import { serveRates } from './timing.js';

interface CocoFile {
  readonly images: (Size & { readonly id: number })[];
  readonly annotations: { readonly image_id: number; readonly segmentation: number[][] | object }[];
}

const { data, operation = '', seconds } = jobFromArguments();
const coco = JSON.parse(readFileSync(join(data, 'coco/annotations/instances.json'), 'utf8')) as CocoFile;
const images = coco.images.map(({ id, width, height }) => {
  const size = { width, height };
  const polygons = coco.annotations.flatMap(({ image_id, segmentation }) =>
    image_id === id && Array.isArray(segmentation) ? [segmentation] : [],
  );
  const filled = polygons.map((parts) => fillPolygons(parts, size));
  const bitmaps = operation === 'encode' ? filled.map(toBitmap) : [];
  return { size, polygons, bitmaps, strings: filled.map(({ counts }) => encodeCounts(counts)) };
});

const OPERATIONS: Record<string, (image: (typeof images)[number]) => unknown> = {
  fill: ({ polygons, size }) => polygons.map((parts) => encodeCounts(fillPolygons(parts, size).counts)),
  encode: ({ bitmaps, size }) => bitmaps.map((bitmap) => encodeCounts(fromBitmap(bitmap, size).counts)),
  decode: ({ strings, size }) => strings.map((text) => toBitmap(createRuns(decodeCounts(text), size))),
  iou({ strings, size }) {
    const [detections, truths] = [0, 1].map(() => strings.map((text) => createRuns(decodeCounts(text), size)));
    return iouMatrix(detections, truths);
  },
};

const total = images.reduce((sum, { polygons }) => sum + polygons.length, 0);

function step(): number {
  for (const image of images) OPERATIONS[operation](image);
  return total;
}

await serveRates(step, { seconds: seconds / 4 });
