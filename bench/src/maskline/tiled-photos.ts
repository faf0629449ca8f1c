import { linkSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Size } from '@maskline/core';
import { largePhotos, PHOTO_SIZE } from './photos.js';

/** Far more than a loader keeps decoded, so that an epoch gains nothing from the one before. */
const IMAGES = 100;

interface Instances {
  readonly images: (Size & { id: number; file_name: string })[];
  readonly annotations: { image_id: number; iscrowd: number; bbox: number[]; segmentation: number[][] }[];
}

/** Gives the large photos many names, and their objects' polygons at that size. Returns the annotation file. */
export async function tiledPhotos(data: string): Promise<string> {
  const photos = await largePhotos(data);
  const names = readdirSync(photos);
  const folder = fileURLToPath(new URL('../tiled-photos', import.meta.url));
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder);
  const coco = JSON.parse(readFileSync(join(data, 'coco/annotations/instances.json'), 'utf8')) as Instances;
  const images = Array.from({ length: IMAGES }, (_, id) => ({ id, file_name: `${id}.jpg`, ...PHOTO_SIZE }));
  const objects = images.flatMap(({ id, file_name }) => {
    const name = names[id % names.length];
    linkSync(join(photos, name), join(folder, file_name));
    const small = coco.images.find((image) => image.file_name === name)!;
    const scales = [PHOTO_SIZE.width / small.width, PHOTO_SIZE.height / small.height];
    const enlarged = (values: number[]): number[] => values.map((value, i) => value * scales[i % 2]);
    return coco.annotations
      .filter(({ image_id, iscrowd }) => image_id === small.id && !iscrowd)
      .map((each) => ({
        ...each,
        image_id: id,
        bbox: enlarged(each.bbox),
        segmentation: each.segmentation.map(enlarged),
      }));
  });
  const annotations = objects.map((each, index) => ({ ...each, id: index + 1 }));
  const file = join(folder, 'instances.json');
  writeFileSync(file, JSON.stringify({ ...coco, images, annotations }));
  return file;
}
