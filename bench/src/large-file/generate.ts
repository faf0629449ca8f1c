// Writes a one-line instances file shaped like COCO's training set: its keys, its proportions, two decimals a coordinate.
import { open } from 'node:fs/promises';
import { type Box, createRandom, type Random } from '@maskline/core';

export const ANNOTATIONS_PER_IMAGE = 7.4;
const CATEGORIES = 80;
const SIZES = [
  [640, 480],
  [640, 427],
  [480, 640],
  [500, 375],
];

// Formatting numbers would take most of the time, and there are few of them.
const DECIMALS = Array.from({ length: 64_001 }, (_, hundredths) => String(hundredths / 100));

const imageId = (index: number): number => 5 * index + 9;

function image(index: number): string {
  const [width, height] = SIZES[index % SIZES.length];
  const name = `${String(imageId(index)).padStart(12, '0')}.jpg`;
  return JSON.stringify({
    license: 1 + (index % 7),
    file_name: name,
    coco_url: `http://images.example.org/train2017/${name}`,
    height,
    width,
    date_captured: '2020-01-01 12:00:00',
    flickr_url: `http://photos.example.org/${1000 + (index % 9000)}/${name}`,
    id: imageId(index),
  });
}

/** A ragged outline inside a box, which is given in hundredths of a pixel. */
function outline([x, y, width, height]: Box, random: Random): string {
  const vertices = 6 + Math.floor(45 * random.between(0, 1) ** 2);
  const numbers = [];
  for (let vertex = 0; vertex < vertices; vertex++) {
    const angle = (2 * Math.PI * vertex) / vertices;
    const reach = 0.4 + 0.1 * random.between(0, 1);
    numbers.push(DECIMALS[Math.round(x + width * (0.5 + reach * Math.cos(angle)))]);
    numbers.push(DECIMALS[Math.round(y + height * (0.5 + reach * Math.sin(angle)))]);
  }
  return `[${numbers.join(',')}]`;
}

/** Plain run lengths of a band with ragged ends, as COCO stores crowds. */
function crowd(box: Box, width: number, height: number, random: Random): string {
  const [left, top, columns, rows] = box.map((side) => Math.floor(side / 100));
  const counts = [];
  let position = 0;
  for (let column = left; column < left + columns; column++) {
    const start = column * height + top + Math.floor((random.between(0, 1) * rows) / 4);
    const length = Math.ceil(rows * (0.5 + random.between(0, 1) / 4));
    counts.push(start - position, length);
    position = start + length;
  }
  return JSON.stringify({ counts: [...counts, width * height - position], size: [height, width] });
}

function annotation(index: number, images: number, random: Random): string {
  const owner = Math.floor(random.between(0, 1) * images);
  const [width, height] = SIZES[owner % SIZES.length];
  const [across, down] = [width, height].map((side) => Math.floor(800 + 85 * side * random.between(0, 1) ** 2));
  const x = Math.floor(random.between(0, 1) * (100 * width - across));
  const y = Math.floor(random.between(0, 1) * (100 * height - down));
  const box: Box = [x, y, across, down];
  const isCrowd = index % 85 === 84;
  const parts = () => Array.from({ length: index % 10 === 0 ? 2 : 1 }, () => outline(box, random));
  const segmentation = isCrowd ? crowd(box, width, height, random) : `[${parts().join(',')}]`;
  return (
    `{"segmentation": ${segmentation},"area": ${across * down * 0.000063},"iscrowd": ${Number(isCrowd)},` +
    `"image_id": ${imageId(owner)},"bbox": [${box.map((side) => DECIMALS[side]).join(',')}],` +
    `"category_id": ${1 + Math.floor(CATEGORIES * random.between(0, 1) ** 2)},"id": ${index + 1}}`
  );
}

export async function generateInstances(path: string, annotations: number): Promise<void> {
  const images = Math.ceil(annotations / ANNOTATIONS_PER_IMAGE);
  const random = createRandom(1);
  const file = await open(path, 'w');
  const writeList = async (key: string, count: number, entry: (index: number) => string) => {
    await file.write(`,"${key}": [`);
    for (let first = 0; first < count; first += 1000) {
      const entries = Array.from({ length: Math.min(1000, count - first) }, (_, i) => entry(first + i));
      await file.write((first > 0 ? ',' : '') + entries.join(','));
    }
    await file.write(']');
  };
  await file.write('{"info": {"description": "Generated"}');
  await writeList('images', images, image);
  await writeList('annotations', annotations, (index) => annotation(index, images, random));
  await writeList('categories', CATEGORIES, (index) => JSON.stringify({ id: index + 1, name: `class ${index + 1}` }));
  await file.write('}');
  await file.close();
}
