// A hard jitter crops the only object out of many images. Such samples are valid, or can be replaced by others.
import { fromImages } from '@maskline/datasets';
import { createLoader } from '@maskline/loader';
import { encodeImage } from '@maskline/pixels';
import { recipeUrl } from 'maskline';

/** @type {import('@maskline/core').RawPicture} */
const grey = { kind: 'raw', width: 96, height: 96, data: new Uint8Array(96 * 96 * 3).fill(128) };
const image = await encodeImage(grey, { format: 'jpeg' });
const instances = [{ label: 0, shape: [[10, 10, 30, 10, 30, 30, 10, 30]] }];
const dataset = await fromImages(Array.from({ length: 16 }, () => ({ image, instances })));

for (const skipEmpty of [false, true]) {
  const options = { size: 64, range: [1.5, 2], minVisibility: 0.5, skipEmpty };
  const loader = createLoader({ dataset, pipeline: recipeUrl('lsj'), options, batchSize: 4, workers: 0 });
  const counts = [];
  for await (const { offsets } of loader) {
    counts.push(
      offsets.data
        .slice(1)
        .map((end, sample) => end - offsets.data[sample])
        .join(''),
    );
  }
  console.log(`skipEmpty ${skipEmpty}: instances in each sample ${counts.join(' ')}`);
}
