import { collator, skipEmpty } from '@maskline/collate';
import { createSample, definePipeline } from '@maskline/core';
import { flip, randomCrop, scaleJitter } from '@maskline/crop-jitter';
import { IMAGENET, normalize } from '@maskline/normalize';
import { pipe } from 'rxjs';

/** Files of one size, each with a triangle. */
export const attachDataset = ({ files, width, height }) => ({
  length: files.length,
  categories: [{ id: 1, name: 'triangle' }],
  fingerprint: 'photos',
  get: (index) =>
    createSample({
      imageId: index,
      picture: { kind: 'encoded', file: files[index], width, height },
      instances: [{ label: 0, shape: [[5 + index, 5, 40, 10, 20, 45]] }],
    }),
  shared: { module: import.meta.url, data: { files, width, height } },
});

export default definePipeline(({ size = 96 }) => ({
  transforms: pipe(
    flip(),
    scaleJitter({ size, range: [0.5, 2] }),
    randomCrop({ size }),
    skipEmpty(),
    normalize(IMAGENET),
  ),
  collate: collator({ masks: 'dense' }),
}));
