// Black pictures, so that whatever has a colour on the page is a label.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { encodeImage } from '@maskline/pixels';

export const SIZE = { width: 100, height: 80 };

export const MARKUP = '<img src=x onerror="document.title=1">';

async function write(folder: string, names: readonly string[], files: Record<string, unknown>) {
  const black = { kind: 'raw', ...SIZE, data: new Uint8Array(3 * SIZE.width * SIZE.height) } as const;
  const picture = await encodeImage(black, { format: 'png' });
  mkdirSync(join(folder, 'images'), { recursive: true });
  for (const name of names) writeFileSync(join(folder, 'images', name), picture);
  for (const [name, value] of Object.entries(files)) writeFileSync(join(folder, name), JSON.stringify(value));
}

function square(id: number, image_id: number, category_id: number, [x, y, side]: number[], more = {}) {
  const segmentation = [[x, y, x + side, y, x + side, y + side, x, y + side]];
  return { id, image_id, category_id, iscrowd: 0, area: side * side, bbox: [x, y, side, side], segmentation, ...more };
}

/** Five images, of which the last is no image at all, with `results.json` for them. */
export async function writeSquares(folder: string) {
  const names = ['first.png', 'second.png', 'Third.png', '<b>.png', 'broken.png'];
  const annotations = [
    square(11, 1, 1, [10, 10, 30], { note: MARKUP, keypoints: [30, 30, 2] }),
    square(12, 1, 1, [60, 40, 20]),
    square(21, 2, 2, [10, 10, 40]),
    square(22, 2, 1, [80, 60, 4]),
    square(31, 3, 1, [10, 10, 40]),
    square(41, 4, 2, [10, 10, 40]),
  ];
  const result = (image_id: number, category_id: number, bbox: number[], score: number) => ({
    image_id,
    category_id,
    bbox,
    score,
  });
  await write(folder, names, {
    'instances.json': {
      images: names.map((file_name, i) => ({ id: i + 1, file_name, ...SIZE })),
      annotations,
      categories: [
        { id: 1, name: 'square', keypoints: ['middle'] },
        { id: 2, name: MARKUP },
      ],
    },
    'results.json': [
      result(1, 1, [10, 10, 30, 30], 0.6),
      result(1, 1, [60, 40, 20, 20], 0.6),
      result(2, 2, [10, 10, 40, 40], 0.9),
      result(3, 1, [60, 10, 30, 30], 0.5),
      result(4, 2, [10, 10, 40, 40], 0.9),
    ],
  });
  writeFileSync(join(folder, 'images/broken.png'), 'not a picture');
}

/** Only the first and the last have a file. */
export function writeMany(folder: string, count: number) {
  const images = Array.from({ length: count }, (_, id) => ({ id, file_name: `${id}.png`, ...SIZE }));
  const coco = { images, annotations: [square(1, count - 1, 1, [10, 10, 30])], categories: [{ id: 1, name: 'last' }] };
  return write(folder, ['0.png', `${count - 1}.png`], { 'instances.json': coco });
}

/** One image whose right half is a region. */
export async function writeClassMap(folder: string) {
  await write(folder, ['a.png'], {});
  const data = new Uint8Array(3 * SIZE.width * SIZE.height).map((_, i) => +(Math.floor(i / 3) % SIZE.width >= 50));
  mkdirSync(join(folder, 'masks'));
  writeFileSync(join(folder, 'masks/a.png'), await encodeImage({ kind: 'raw', ...SIZE, data }, { format: 'png' }));
}
