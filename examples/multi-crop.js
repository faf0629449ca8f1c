// One JPEG gives a batch of 16 different crops, from one decode. Give a path to use a photo of your own.
import { readFile } from 'node:fs/promises';
import { collate } from '@maskline/collate';
import { isMasklineError, seeded } from '@maskline/core';
import { multiCrop } from '@maskline/crop-jitter';
import { IMAGENET, normalize } from '@maskline/normalize';
import { encodeImage, sampleFromBytes } from '@maskline/pixels';
import { firstValueFrom, of } from 'rxjs';

/** @type {import('@maskline/core').RawPicture} */
const stripes = { kind: 'raw', width: 640, height: 480, data: new Uint8Array(640 * 480 * 3).map((_, i) => i % 251) };
const jpeg = process.argv[2] ? await readFile(process.argv[2]) : await encodeImage(stripes, { format: 'jpeg' });

const batch = await firstValueFrom(
  of(await sampleFromBytes(jpeg)).pipe(
    seeded(1),
    multiCrop({ count: 16, size: 224 }),
    normalize(IMAGENET),
    collate({ batchSize: 16, layout: 'hwc' }),
  ),
);
console.log(`${batch.images.type} [${batch.images.dims}]`);

// A mean for pixels from 0 to 1, declared as one for 0 to 255, is refused.
try {
  normalize({ ...IMAGENET, scale: '0-255' });
} catch (error) {
  if (!isMasklineError(error)) throw error;
  console.log(`${error.code}: ${error.message}`);
}
