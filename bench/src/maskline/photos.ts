import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { createSample, place, scaling } from '@maskline/core';
import { encodeImage, readPicture, render } from '@maskline/pixels';

export const PHOTO_SIZE = { width: 4000, height: 3000 };

/** Makes 12-megapixel JPEGs by enlarging real images, once. They hold less detail than a camera's. */
export async function largePhotos(data: string): Promise<string> {
  const folder = fileURLToPath(new URL('../photos', import.meta.url));
  mkdirSync(folder, { recursive: true });
  const images = join(data, 'coco/images');
  for (const name of readdirSync(images).slice(readdirSync(folder).length, 8)) {
    const sample = createSample({ picture: await readPicture(join(images, name)) });
    const large = place(
      sample,
      scaling(PHOTO_SIZE.width / sample.width, PHOTO_SIZE.height / sample.height),
      PHOTO_SIZE,
    );
    writeFileSync(join(folder, name), await encodeImage(await render(large), { format: 'jpeg', quality: 95 }));
  }
  return folder;
}
