import { type Id, type ImageSummary, type Instance, MasklineError, type Sample } from '@maskline/core';
import { placeOf } from '@maskline/core/plugin';
import { isLazy, lazySummary } from '../lazy-summary.js';
import { joinFieldNames } from '../named-fields.js';

type Labelled = NonNullable<Sample['federated']>['negative'][number];

/** What the parts of a concatenation are brought to. */
export interface Joining {
  /** By part and then by its own label: the joined label. */
  readonly labels: readonly (readonly number[])[];
  /** By joined label. */
  readonly categoryIds: readonly Id[];
  readonly keypointCount: number;
  readonly fieldNames: Sample['fieldNames'];
}

export function relabelSummary(summary: ImageSummary, { labels }: Joining, part: number): ImageSummary {
  const joined = (): number[] => summary.labels.flatMap((label) => labels[part][label] ?? []);
  return isLazy(summary) ? lazySummary(summary, joined) : { ...summary, labels: joined() };
}

export function relabelSample(sample: Sample, joining: Joining, part: number): Sample {
  function relabel(own: Labelled & { readonly id?: Id }): Labelled {
    const label = joining.labels[part].at(own.label);
    if (label !== undefined) return { label, categoryId: joining.categoryIds[label] };
    const reason = `label ${own.label} has no category: labels must be below ${joining.labels[part].length}`;
    throw new MasklineError('UNKNOWN_CATEGORY', reason, { ...placeOf(sample), annotationId: own.id });
  }

  const { federated } = sample;
  const keypointCount = Math.max(joining.keypointCount, sample.keypointCount);
  const fieldNames = withOwnNames(joining.fieldNames, sample);
  return {
    ...sample,
    instances: sample.instances.map((each) => ({ ...each, ...relabel(each), ...padKeypoints(each, keypointCount) })),
    keypointCount,
    ...(fieldNames && { fieldNames }),
    ...(federated && {
      federated: { negative: federated.negative.map(relabel), notExhaustive: federated.notExhaustive.map(relabel) },
    }),
  };
}

/** The parts' names are joined already. Only a dataset of the user's own can give a sample others. */
function withOwnNames(joined: Sample['fieldNames'], { fieldNames: own }: Sample): Sample['fieldNames'] {
  const lacks = (key: 'fields' | 'imageFields'): boolean =>
    own?.[key]?.some((name) => !joined?.[key].includes(name)) ?? false;
  return lacks('fields') || lacks('imageFields') ? joinFieldNames(joined, own) : joined;
}

/** The added points are unlabelled, and are their own mirror images. */
function padKeypoints({ keypoints, keypointMirror }: Instance, count: number): Partial<Instance> {
  if (!keypoints || keypoints.length >= 3 * count) return {};
  return {
    keypoints: Array.from({ length: 3 * count }, (_, i) => keypoints[i] ?? 0),
    keypointMirror: keypointMirror && Array.from({ length: count }, (_, point) => keypointMirror[point] ?? point),
  };
}
