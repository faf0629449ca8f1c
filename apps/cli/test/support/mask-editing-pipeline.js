import { collator } from '@maskline/collate';
import { resize } from '@maskline/resize-chunked';

const plain = collator({ masks: 'dense' });

/** Inverts the masks in place, after they are painted. */
async function assemble(samples, allocate) {
  const batch = await plain.assemble(samples, allocate);
  for (const [i, pixel] of batch.masks.data.entries()) batch.masks.data[i] = 1 - pixel;
  return batch;
}

export default { transforms: resize({ size: 300 }), collate: { ...plain, assemble } };
