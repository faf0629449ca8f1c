import { type ErrorDetails, MasklineError, placeOf, type Sample, type Shape } from '@maskline/core';
import { systemFault } from '@maskline/core/engine';
import { systemCauseOf } from './locate.js';

export interface Verdict {
  readonly error: MasklineError;
  /** The index of the image whose data is at fault, if the error tells. */
  readonly culprit?: number;
}

/**
 * Finds whose fault an error is. `given` has all that the dataset gave, by index, the slot's own sample first.
 * An error stays of kind `data` only if neither the system nor a plugin's own mask is behind it.
 */
export function blame(error: MasklineError, given: ReadonlyMap<number, Sample>): Verdict {
  if (error.kind !== 'data') return { error };
  const cause = systemCauseOf(error);
  if (cause) return { error: systemFault(cause, error.file) };
  const shape = (error.cause as { shape?: Shape } | null | undefined)?.shape;
  const isFromDataset = error.stage === 'dataset' || given.size === 0;
  if (shape && error.code === 'BAD_POLYGON' && !isFromDataset) return blameShape(error, shape, given);

  const find = (isNamed: (source: Sample['source']) => boolean): number | undefined =>
    [...given].find(([, { source }]) => isNamed(source))?.[0];
  const culprit =
    find(({ file, imageId }) => error.file === file && error.imageId === imageId) ??
    // A decode names the path, which may not be the name that the sample has in messages.
    find(({ file, picture }) => error.file === (picture.kind === 'encoded' ? picture.file : file));
  return { error, culprit };
}

/** A polygon is filled long after it was given, by when it may be part of another image. */
function blameShape(error: MasklineError, shape: Shape, given: ReadonlyMap<number, Sample>): Verdict {
  for (const [culprit, sample] of given) {
    const instance = sample.instances.find(({ mask }) => mask?.shape === shape);
    if (instance) return { error: restated(error, { ...placeOf(sample), annotationId: instance.id }), culprit };
  }
  return { error: restated(error, { kind: 'usage' }) };
}

function restated(error: MasklineError, changes: ErrorDetails): MasklineError {
  const { code, reason, stage, file, imageId, annotationId, expected, actual, cause } = error;
  return new MasklineError(code, reason, { stage, file, imageId, annotationId, expected, actual, cause, ...changes });
}
