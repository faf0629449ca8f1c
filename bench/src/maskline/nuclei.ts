// One crowded image, from the opened dataset to a batch, on one thread.
import { join } from 'node:path';
import { collator } from '@maskline/collate';
import { applyTransform, createBufferPool, releasable, tensorsOf } from '@maskline/core';
import { openCoco } from '@maskline/datasets';
import { IMAGENET, normalize } from '@maskline/normalize';
import { resize } from '@maskline/resize-chunked';
import { pipe } from 'rxjs';
import { jobFromArguments } from '../job.js';
import { serveRates, touch } from './timing.js';

const { data, masks, seconds } = jobFromArguments();
const dataset = await openCoco(join(data, 'exports/nuclei-dense/cell_instance_segmentation.json'));
const transforms = pipe(resize({ size: 550 }), normalize(IMAGENET));
const batches = collator({ masks });
const pool = createBufferPool();

async function step(): Promise<number> {
  const [sample] = await applyTransform(transforms, dataset.get(0));
  const batch = releasable(await batches.assemble([await batches.prepare(sample)], pool.allocate), pool.recycle);
  for (const tensor of Object.values(tensorsOf(batch))) touch(tensor.data);
  batch.release();
  return 1;
}

await serveRates(step, { seconds });
