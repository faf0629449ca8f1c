import { join } from 'node:path';
import { type Dataset, tensorsOf } from '@maskline/core';
import { openCoco, openImageFolder } from '@maskline/datasets';
import { createLoader } from '@maskline/loader';
import { jobFromArguments } from '../job.js';
import { largePhotos } from './photos.js';
import { tiledPhotos } from './tiled-photos.js';
import { serveRates, touch } from './timing.js';

const BATCH_SIZE = 8;
/** Five photos of 63 tiles. */
const BATCHES_IN_A_POOL = 40;
const job = jobFromArguments();
const {
  data,
  geometry,
  masks = 'none',
  bytes,
  compact,
  reducedDecode,
  cacheBytes,
  workers,
  memory = 'read-only',
} = job;

async function open(): Promise<Dataset> {
  if (geometry === 'photos') return openImageFolder(await largePhotos(data));
  if (geometry === 'tiles')
    return openCoco(await tiledPhotos(data), { tiles: 512, tileOverlap: 64, keepEmptyTiles: 1 });
  return openCoco(join(data, 'coco/annotations/instances.json'), { ignoreMasks: masks === 'none' });
}

const dataset = await open();
const form = compact ? { masks: 'bits', deferNormalization: true } : { masks };
const loader = createLoader({
  dataset,
  pipeline: new URL('./pipeline.js', import.meta.url),
  options: { geometry, bytes: bytes ?? false },
  collate: { ...form, reducedDecode: reducedDecode ?? false, cacheBytes: cacheBytes ?? 0 },
  batchSize: BATCH_SIZE,
  epochs: Infinity,
  workers,
  sharedBuffers: memory !== 'transferred',
  readOnlyMasks: memory === 'read-only',
});

async function step(): Promise<number> {
  const batch = (await loader.read())!;
  for (const tensor of Object.values(tensorsOf(batch))) touch(tensor.data);
  batch.release();
  return BATCH_SIZE;
}

await loader.ready();
// V8 goes on optimising, and the batch buffers on growing, for tens of seconds.
const round = Math.max(geometry === 'tiles' ? BATCHES_IN_A_POOL : loader.batchesPerEpoch, workers);
await serveRates(step, { seconds: job.seconds, warmUp: job.warmUp, round, queued: 2 * workers + 2 });
await loader.close();
