import { collator } from '@maskline/collate';
import { definePipeline } from '@maskline/core';
import { letterbox } from '@maskline/resize-chunked';
import { sensorNoise, stretch } from 'maskline-plugin-camera';
import { pipe } from 'rxjs';

export default definePipeline(({ size = 320, levels = 8 }, { evaluation }) => ({
  transforms: evaluation ? letterbox({ size }) : pipe(stretch(), letterbox({ size }), sensorNoise({ levels })),
  collate: collator({ masks: 'dense' }),
}));
