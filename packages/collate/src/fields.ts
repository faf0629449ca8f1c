import { type BatchData, type BatchFormat, MasklineError, placeOf, type Sample } from '@maskline/core';
import { labelOf } from './label-tensors.js';

type Carried = Pick<BatchData, 'fields' | 'imageFields' | 'negativeLabels' | 'notExhaustiveLabels'>;

/** A copy, since a batch belongs to the caller and a dataset may keep the value. */
function valueOf(fields: Sample['fields'], name: string, sample: Sample): unknown {
  const value = fields && Object.hasOwn(fields, name) ? (fields[name] ?? null) : null;
  try {
    return value === null || typeof value === 'number' ? value : structuredClone(value);
  } catch (cause) {
    const reason = `the field ${JSON.stringify(name)} must hold plain data to go into a batch`;
    throw new MasklineError('BAD_FIELD', reason, { stage: 'collate', ...placeOf(sample), kind: 'usage', cause });
  }
}

/** The fields that the samples name. With none named, it adds nothing to a batch. */
export function namedFields(samples: readonly Sample[], { labels: mode }: BatchFormat): Carried {
  const columns = (
    option: 'fields' | 'imageFields',
    ownersIn: (sample: Sample) => readonly Pick<Sample, 'fields'>[],
  ): Carried['fields'] => {
    const names = [...new Set(samples.flatMap(({ fieldNames }) => fieldNames?.[option] ?? []))];
    const column = (name: string): unknown[] =>
      samples.flatMap((sample) => ownersIn(sample).map(({ fields }) => valueOf(fields, name, sample)));
    return names.length > 0 ? Object.fromEntries(names.map((name) => [name, column(name)])) : undefined;
  };
  const fields = columns('fields', ({ instances }) => instances);
  const imageFields = columns('imageFields', (sample) => [sample]);

  const negative = (sample: Sample): number[] =>
    (sample.federated?.negative ?? [])
      // A mix may have brought in a category that the primary image lacks.
      .filter(({ label }) => !sample.instances.some((instance) => instance.label === label))
      .map((category) => labelOf(category, mode, sample));
  const notExhaustive = (sample: Sample): number[] =>
    (sample.federated?.notExhaustive ?? []).map((category) => labelOf(category, mode, sample));
  return {
    ...(fields && { fields }),
    ...(imageFields && { imageFields }),
    ...(imageFields?.neg_category_ids && { negativeLabels: samples.map(negative) }),
    ...(imageFields?.not_exhaustive_category_ids && { notExhaustiveLabels: samples.map(notExhaustive) }),
  };
}
