// One COCO file holds the same square as a polygon, as plain RLE and as compressed RLE. All give the same mask.
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { openCoco } from '@maskline/datasets';
import { encodeImage } from '@maskline/pixels';
import { toCocoAnnotations } from '@maskline/rle-io';

const segmentations = [
  [[1, 1, 4, 1, 4, 4, 1, 4]],
  { size: [8, 8], counts: [9, 3, 5, 3, 5, 3, 36] },
  { size: [8, 8], counts: '935000o0' },
];
const coco = {
  images: [{ id: 1, file_name: 'black.png', width: 8, height: 8 }],
  categories: [{ id: 1, name: 'square' }],
  annotations: segmentations.map((segmentation, id) => ({ id, image_id: 1, category_id: 1, segmentation })),
};

const folder = await mkdtemp(join(tmpdir(), 'mask-forms-'));
try {
  /** @type {import('@maskline/core').RawPicture} */
  const black = { kind: 'raw', width: 8, height: 8, data: new Uint8Array(8 * 8 * 3) };
  await writeFile(join(folder, 'black.png'), await encodeImage(black, { format: 'png' }));
  await writeFile(join(folder, 'instances.json'), JSON.stringify(coco));

  const dataset = await openCoco(join(folder, 'instances.json'));
  for (const { area, bbox, segmentation } of toCocoAnnotations(dataset.get(0))) {
    const { counts } = /** @type {{ counts: string }} */ (segmentation);
    console.log(`area ${area}, box ${bbox.join(', ')}, counts ${counts}`);
  }
} finally {
  await rm(folder, { recursive: true });
}
