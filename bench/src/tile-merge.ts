// Merges perfect predictions on tiles, here and in SAHI, and has pycocotools score both.
// Each instance of each tile is a detection with a random score, so a stray fragment cannot hide at the end of the list.
import { execFileSync } from 'node:child_process';
import { collate } from '@maskline/collate';
import { type Batch, createRandom, type Random, stringifyJson } from '@maskline/core';
import { tiles } from '@maskline/crop-jitter';
import { openCoco } from '@maskline/datasets';
import { createRuns, decodeCounts, tracePolygons } from '@maskline/masks';
import { mergeTiles, type Prediction, type TileResult, toTileResults } from '@maskline/predictions';
import { lastValueFrom, map, mergeMap, range, toArray } from 'rxjs';
import { venvPython } from '../../scripts/python-env.js';
import { beside } from './contender-process.js';

const CASES = [
  { size: 256, overlap: 64 },
  { size: 128, overlap: 32 },
];

function perfect({ boxes, labels, maskRuns, maskOffsets, format }: Batch, random: Random): Prediction {
  const runs = Array.from(labels.data, (_, index) =>
    createRuns(maskRuns!.data.subarray(maskOffsets!.data[index], maskOffsets!.data[index + 1]), format.canvas),
  );
  return { boxes: boxes.data, labels: labels.data, scores: runs.map(() => random.between(0.5, 1)), masks: { runs } };
}

/** SAHI's masks are polygons. These fill back to the same pixels. */
function polygonsOf({ segmentation }: TileResult): number[][] {
  const [height, width] = segmentation!.size;
  return tracePolygons(createRuns(decodeCounts(segmentation!.counts), { width, height }));
}

const truth = beside('../../../shared/data/coco/annotations/instances.json');
const dataset = await openCoco(truth, { images: beside('../../../shared/data/coco/images') });
const wanted = new RegExp(process.argv[2] ?? '');
for (const { size, overlap } of CASES) {
  const title = `Tiles of ${size} that share ${overlap}`;
  if (!wanted.test(title)) continue;
  const random = createRandom(1);
  const fragments = await lastValueFrom(
    range(0, dataset.length).pipe(
      map((index) => dataset.get(index)),
      tiles({ size, overlap }),
      collate({ batchSize: 1, masks: 'rle', crowds: 'drop' }),
      mergeMap((batch) => toTileResults(batch, [perfect(batch, random)], { categories: dataset.categories })),
      toArray(),
    ),
  );
  const input = stringifyJson({
    truth,
    fragments: fragments.map((each) => ({ ...each, polygons: polygonsOf(each) })),
    withMasks: mergeTiles(fragments),
    boxesAlone: mergeTiles(fragments.map((each) => ({ ...each, segmentation: undefined }))),
  });
  console.log(`\n${title}: ${fragments.length} fragments\n`);
  execFileSync(venvPython(), [beside('../peers/sahi_merge.py')], { input, stdio: ['pipe', 'inherit', 'inherit'] });
}
