import { collator } from '@maskline/collate';
import { definePipeline } from '@maskline/core';
import { mosaic } from '@maskline/mix';

export default definePipeline(() => ({
  transforms: mosaic({ size: 32, centerRange: [0.5, 0.5] }),
  collate: collator(),
}));
