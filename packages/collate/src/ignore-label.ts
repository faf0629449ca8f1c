import { type Instance, MasklineError, type Sample } from '@maskline/core';
import type { Settings } from './options.js';

function refuse(ignoreLabel: number, owner: string): never {
  const reason = `\`ignoreLabel\` is ${ignoreLabel}, which is also the label of ${owner}; use one that no class has, such as -100`;
  throw new MasklineError('BAD_OPTION', reason, { stage: 'collate', actual: ignoreLabel, kind: 'usage' });
}

export function expectNotBackground({ classMap, labels, ignoreLabel }: Settings): void {
  if (classMap && labels === 'from-one' && ignoreLabel === 0) refuse(0, "the background with `labels: 'from-one'`");
}

/** Asks the dataset where there is one, so that the first batch fails, and not the first that shows the class. */
export function expectNoClass({ labels, ignoreLabel }: Settings, { context, instances }: Sample): void {
  const isIgnored = ({ label, categoryId }: Pick<Instance, 'label' | 'categoryId'>): boolean =>
    ignoreLabel === (labels === 'id' ? categoryId : label + Number(labels === 'from-one'));
  const category = context.dataset?.categories.find(({ id }, label) => isIgnored({ label, categoryId: id }));
  if (category) refuse(ignoreLabel, `the class ${JSON.stringify(category.name)}`);
  const instance = instances.find(isIgnored);
  if (instance) refuse(ignoreLabel, `category ${instance.categoryId}`);
}
