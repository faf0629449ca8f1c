import type { Sample } from '../model.js';

/** Makes one view of a sample for each item. From then on an instance counts as dropped only when no view has it. */
export function makeViews<Item>(
  sample: Sample,
  items: readonly Item[],
  makeView: (sample: Sample, item: Item) => Sample,
): Sample[] {
  const instances = sample.instances.map((each) => ({ ...each, views: { left: items.length, outer: each.views } }));
  const shared = { ...sample, instances };
  return items.map((item) => makeView(shared, item));
}
