import { determinant } from '../geometry.js';
import type { Instance, ViewCount } from '../instance.js';
import type { Sample } from '../model.js';

/**
 * Makes one view of a sample for each item. From then on an instance counts as dropped only when no view has it,
 * and here a keypoint counts as lost only if no view shows it.
 */
export function makeViews<Item>(
  sample: Sample,
  items: readonly Item[],
  makeView: (sample: Sample, item: Item) => Sample,
): Sample[] {
  const { tally } = sample.context;
  const { lostKeypoints } = tally;
  const instances = sample.instances.map((each) => ({ ...each, views: { left: items.length, outer: each.views } }));
  const shared = { ...sample, instances };
  const views = items.map((item) => makeView(shared, item));
  if (tally.lostKeypoints > lostKeypoints) tally.lostKeypoints = lostKeypoints + pointsInNoView(shared, views);
  return views;
}

const labelledPoints = ({ keypoints = [] }: Instance): number[] =>
  Array.from({ length: keypoints.length / 3 }, (_, point) => point).filter((point) => keypoints[3 * point + 2] > 0);

/** Of the instances that some view has. */
function pointsInNoView(sample: Sample, views: readonly Sample[]): number {
  const shown = new Map<ViewCount | undefined, Set<number>>();
  for (const { matrix, instances } of views) {
    const mirrored = determinant(matrix) * determinant(sample.matrix) < 0;
    for (const instance of instances) {
      const points = shown.get(instance.views) ?? new Set();
      const mirror = mirrored ? instance.keypointMirror : undefined;
      for (const point of labelledPoints(instance)) points.add(mirror?.[point] ?? point);
      shown.set(instance.views, points);
    }
  }
  const lost = sample.instances.flatMap((instance) =>
    labelledPoints(instance).filter((point) => shown.get(instance.views)?.has(point) === false),
  );
  return lost.length;
}
