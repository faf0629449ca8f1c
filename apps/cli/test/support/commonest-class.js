import { collator } from '@maskline/collate';
import { definePipeline } from '@maskline/core';
import { instanceCrop } from '@maskline/crop-jitter';

export default definePipeline((_, { dataset }) => {
  const { instances } = dataset.classCounts();
  const { name } = dataset.categories[instances.indexOf(Math.max(...instances))];
  return { transforms: instanceCrop({ size: 16, classes: [name], ifNone: 'skip' }), collate: collator() };
});
