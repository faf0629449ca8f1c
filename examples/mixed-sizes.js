// Three images of different sizes make one batch, and each box maps back to its source's coordinates.
import { collate } from '@maskline/collate';
import { createSample, invert, moveBox, seeded } from '@maskline/core';
import { flip } from '@maskline/crop-jitter';
import { resizeShortestEdge } from '@maskline/resize-chunked';
import { firstValueFrom, from } from 'rxjs';

/** @type {{ height: number, width: number, box: import('@maskline/core').Box }[]} */
const sources = [
  { height: 544, width: 800, box: [100, 50, 300, 250] },
  { height: 480, width: 608, box: [10, 20, 600, 470] },
  { height: 448, width: 608, box: [333, 111, 444, 222] },
];
const samples = sources.map(({ width, height, box }) =>
  createSample({
    picture: { kind: 'raw', width, height, data: new Uint8Array(width * height * 3) },
    instances: [{ label: 0, box }],
  }),
);

const batch = await firstValueFrom(
  from(samples).pipe(seeded(1), resizeShortestEdge({ size: 400 }), flip(), collate({ batchSize: 3, stride: 32 })),
);
console.log(`images: ${batch.images.dims.join(' x ')}`);

for (let image = 0; image < samples.length; image++) {
  const [a, b, c, d, e, f] = batch.toCanvas.data.subarray(6 * image);
  const [x1, y1, x2, y2] = batch.boxes.data.subarray(4 * batch.offsets.data[image]);
  const box = moveBox(invert([a, b, c, d, e, f]), [x1, y1, x2, y2]);
  console.log(`image ${image}: ${box.map((side) => side.toFixed(2)).join(', ')}`);
}
