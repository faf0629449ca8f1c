import { join } from 'node:path';
import { tensorsOf } from '@maskline/core';
import { openCoco, openImageFolder } from '@maskline/datasets';
import { createLoader } from '@maskline/loader';
import { jobFromArguments } from '../job.js';
import { largePhotos } from './photos.js';
import { serveRates, touch } from './timing.js';

const BATCH_SIZE = 8;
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

const dataset =
  geometry === 'photos'
    ? await openImageFolder(await largePhotos(data))
    : await openCoco(join(data, 'coco/annotations/instances.json'), { ignoreMasks: masks === 'none' });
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
const round = Math.max(loader.batchesPerEpoch, workers);
await serveRates(step, { seconds: job.seconds, warmUp: job.warmUp, round, queued: 2 * workers + 2 });
await loader.close();
