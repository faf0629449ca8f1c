import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { encodeImage } from '@maskline/pixels';

export function gradient(width: number, height: number, shift = 0) {
  const data = new Uint8Array(width * height * 3).map(
    (_, i) => 3 * ((i / 3) % width) + 50 * (i % 3) + i / width / 3 + 9 * shift,
  );
  return { kind: 'raw', width, height, data } as const;
}

function describeImages(count: number) {
  const ids = Array.from({ length: count }, (_, i) => i + 1);
  return {
    images: ids.map((id) => ({ id, file_name: `${id}.jpg`, width: 48 + id, height: 40 })),
    annotations: ids.map((id) => ({
      id: 100 + id,
      image_id: id,
      category_id: id === 1 ? 7 : 3,
      iscrowd: 0,
      bbox: [8, 6, 20, 24],
      segmentation: [[8, 6, 28, 6, 28, 30, 8, 30]] as unknown,
    })),
    categories: [
      { id: 3, name: 'common' },
      { id: 7, name: 'rare' },
    ],
  };
}

/** Writes images 1.jpg and so on, each with one rectangle. `edit` may change the JSON first. */
export async function writeSmallCoco(
  folder: string,
  count: number,
  edit: (coco: ReturnType<typeof describeImages>) => unknown = () => {},
) {
  const coco = describeImages(count);
  mkdirSync(join(folder, 'images'), { recursive: true });
  for (const { id, file_name, width, height } of coco.images) {
    writeFileSync(
      join(folder, 'images', file_name),
      await encodeImage(gradient(width, height, id), { format: 'jpeg' }),
    );
  }
  edit(coco);
  const file = join(folder, 'instances.json');
  writeFileSync(file, JSON.stringify(coco));
  return file;
}
