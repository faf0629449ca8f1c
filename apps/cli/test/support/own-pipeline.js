import { collator } from '@maskline/collate';
import { definePipeline } from '@maskline/core';
import { resize } from '@maskline/resize-chunked';

export default definePipeline(({ size = 16, layout = 'chw' }) => ({
  transforms: resize({ size }),
  collate: collator({ masks: 'rle', layout }),
}));
