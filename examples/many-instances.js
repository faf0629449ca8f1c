// Resizes an image with 513 instances, and one with 5,000. Masks stay runs, so no bitmap is ever made.
import { collate } from '@maskline/collate';
import { createSample } from '@maskline/core';
import { fillBox } from '@maskline/masks';
import { resize } from '@maskline/resize-chunked';
import { firstValueFrom, of } from 'rxjs';

const size = { width: 1100, height: 1100 };
/** @type {import('@maskline/core').RawPicture} */
const picture = { kind: 'raw', ...size, data: new Uint8Array(size.width * size.height * 3) };

for (const count of [513, 5000]) {
  // Squares of 8 x 8 pixels, 100 in a row.
  const instances = Array.from({ length: count }, (_, i) => {
    const [x, y] = [10 * (i % 100), 10 * Math.floor(i / 100)];
    return { label: 0, shape: fillBox([x, y, x + 8, y + 8], size) };
  });
  const batch = await firstValueFrom(
    of(createSample({ picture, instances })).pipe(resize({ size: 550 }), collate({ batchSize: 1, masks: 'rle' })),
  );
  console.log(`${batch.boxes.dims[0]} instances; the last box is ${batch.boxes.data.slice(-4).join(', ')}`);
}
