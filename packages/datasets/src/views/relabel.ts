import { type Id, type ImageSummary, type Instance, MasklineError, type Sample } from '@maskline/core';
import { placeOf } from '@maskline/core/plugin';

/** What the parts of a concatenation are brought to. */
export interface Joining {
  /** By part and then by its own label: the joined label. */
  readonly labels: readonly (readonly number[])[];
  /** By joined label. */
  readonly categoryIds: readonly Id[];
  readonly keypointCount: number;
}

export function relabelSummary(summary: ImageSummary, { labels }: Joining, part: number): ImageSummary {
  return { ...summary, labels: summary.labels.flatMap((label) => labels[part][label] ?? []) };
}

export function relabelSample(sample: Sample, joining: Joining, part: number): Sample {
  const keypointCount = Math.max(joining.keypointCount, sample.keypointCount);
  const instances = sample.instances.map((instance) => {
    const label = joining.labels[part].at(instance.label);
    if (label !== undefined) {
      return { ...instance, label, categoryId: joining.categoryIds[label], ...padKeypoints(instance, keypointCount) };
    }
    const reason = `label ${instance.label} has no category: labels must be below ${joining.labels[part].length}`;
    throw new MasklineError('UNKNOWN_CATEGORY', reason, { ...placeOf(sample), annotationId: instance.id });
  });
  return { ...sample, instances, keypointCount };
}

/** The added points are unlabelled, and are their own mirror images. */
function padKeypoints({ keypoints, keypointMirror }: Instance, count: number): Partial<Instance> {
  if (!keypoints || keypoints.length >= 3 * count) return {};
  return {
    keypoints: Array.from({ length: 3 * count }, (_, i) => keypoints[i] ?? 0),
    keypointMirror: keypointMirror && Array.from({ length: count }, (_, point) => keypointMirror[point] ?? point),
  };
}
