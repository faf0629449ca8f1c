import { collator } from '@maskline/collate';
import { createSample, definePipeline, drawPartner, MasklineError, transform } from '@maskline/core';
import { copyPaste, mixup, mosaic } from '@maskline/mix';

/** Each image has one triangle with its own id. `faults` says, by index, what is wrong with its annotations. */
export const mixDataset = (data) => ({
  length: data.files.length,
  categories: [{ id: 1, name: 'triangle' }],
  fingerprint: 'mixes',
  summary: (imageId) => ({ imageId, file: `image ${imageId}`, width: 16, height: 16, labels: [0] }),
  get(id) {
    if (data.faults[id] === 'box') throw new MasklineError('BAD_BOX', 'a bad box');
    const shape = [[1, 1, 14, data.faults[id] === 'polygon' ? NaN : 1, 1, 14]];
    const picture = { kind: 'encoded', file: data.files[id], width: 16, height: 16 };
    const instances = [{ id, label: 0, box: [1, 1, 14, 14], shape }];
    return createSample({ imageId: id, file: `image ${id}`, picture, instances });
  },
});

const MIXES = {
  mosaic: mosaic({ size: 16, centerRange: [0.5, 0.5] }),
  recent: mosaic({ size: 16, centerRange: [0.5, 0.5], partners: 'recent' }),
  mixup: mixup(),
  copyPaste: copyPaste(),
  thirdParty: transform('overlay', async (sample, random) => {
    const { layers, instances } = await drawPartner(sample, random);
    return { ...sample, layers: [...sample.layers, ...layers], instances: [...sample.instances, ...instances] };
  }),
};

export default definePipeline(({ mix }) => ({ transforms: MIXES[mix], collate: collator({ masks: 'rle' }) }));
