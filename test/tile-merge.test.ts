import { toBatches } from '@maskline/collate';
import { createRandom } from '@maskline/core';
import { openCoco, subset, tiled } from '@maskline/datasets';
import { evaluate } from '@maskline/evaluate';
import { createRuns } from '@maskline/masks';
import { mergeTiles, type TileResult, toTileResults } from '@maskline/predictions';
import { expect, it } from 'vitest';
import { describeShared, sharedPath } from './support/shared-data.js';

describeShared('perfect predictions on tiles of real images', () => {
  it('score AP 0.98 or more once merged, where their fragments score under 0.7', async () => {
    const coco = await openCoco(sharedPath('coco/annotations/instances.json'), { images: sharedPath('coco/images') });
    const dataset = subset(coco, [...Array(16).keys()]);
    const view = tiled(dataset, { size: 256, overlap: 64 });
    const samples = await Promise.all(Array.from({ length: view.length }, async (_, index) => view.get(index)));
    const random = createRandom(1);
    const fragments: TileResult[] = [];
    for await (const batch of toBatches(samples, { batchSize: 1, masks: 'rle', crowds: 'drop' })) {
      const { boxes, labels, maskRuns, maskOffsets, format } = batch;
      const runs = Array.from(labels.data, (_, index) =>
        createRuns(maskRuns!.data.subarray(maskOffsets!.data[index], maskOffsets!.data[index + 1]), format.canvas),
      );
      const scores = runs.map(() => random.between(0.5, 1));
      const prediction = { boxes: boxes.data, labels: labels.data, scores, masks: { runs } };
      fragments.push(...toTileResults(batch, [prediction], { categories: dataset.categories }));
    }

    const merged = mergeTiles(fragments);
    const boxesAlone = mergeTiles(fragments.map((each) => ({ ...each, segmentation: undefined })));
    expect((await evaluate(dataset, fragments, { type: 'segm' })).stats[0]).toBeLessThan(0.7);
    expect((await evaluate(dataset, merged, { type: 'segm' })).stats[0]).toBeGreaterThanOrEqual(0.98);
    expect((await evaluate(dataset, merged)).stats[0]).toBeGreaterThanOrEqual(0.98);
    expect((await evaluate(dataset, boxesAlone)).stats[0]).toBeGreaterThanOrEqual(0.98);
  });
});
