import { type Dataset, type ImageTruth, MasklineError } from '@maskline/core';
import { truthOf } from '@maskline/core/engine';

/** The truth of a part's image. `labels` has the joined label for each of the part's own. */
export function partTruth(part: Dataset, index: number, labels?: readonly number[]): ImageTruth | Promise<ImageTruth> {
  const got = truthOf(part, index);
  if (!labels) return got;
  return 'then' in got ? got.then((truth) => relabel(truth, labels)) : relabel(got, labels);
}

function relabel(truth: ImageTruth, labels: readonly number[]): ImageTruth {
  const instances: ImageTruth['instances'] = () =>
    truth.instances().map((instance) => {
      const label = labels.at(instance.label);
      if (label !== undefined) return { ...instance, label };
      const reason = `label ${instance.label} has no category: labels must be below ${labels.length}`;
      throw new MasklineError('UNKNOWN_CATEGORY', reason, { annotationId: instance.id });
    });
  return { ...truth, instances };
}
