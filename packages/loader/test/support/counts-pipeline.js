import { definePipeline, transform } from '@maskline/core';
import { warn } from '@maskline/core/plugin';
import toy from './toy-pipeline.js';

const describe = (dataset) => JSON.stringify([dataset.categories.map(({ name }) => name), dataset.classCounts()]);

/** Tells in a warning what it knows of the dataset, as read while it is built or while it runs. */
export default definePipeline(({ when }, { dataset }) => {
  const built = when === 'built' && describe(dataset);
  const tell = transform('tell', (sample) => {
    warn(sample.context.tally, built || describe(sample.context.dataset), '');
    return sample;
  });
  return { ...toy(), transforms: tell };
});
