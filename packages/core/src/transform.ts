import {
  concatMap,
  defer,
  lastValueFrom,
  type MonoTypeOperatorFunction,
  type ObservableInput,
  of,
  toArray,
} from 'rxjs';
import { fork } from './context.js';
import { copyForker } from './copies.js';
import { edited } from './edited.js';
import { locatePluginError, MasklineError } from './errors.js';
import type { Context, Sample } from './model.js';
import { lazyRandom, type Random } from './random.js';
import { placeOf } from './sample.js';
import type { WatchedTally } from './watcher.js';

/** Any RxJS operator from samples to samples. */
export type Transform = MonoTypeOperatorFunction<Sample>;

type Result = Sample | readonly Sample[];

/**
 * Makes an operator from a function of one sample. It may be async, and order is kept.
 * If it returns a list, each sample in it gets randomness of its own from then on. So do copies of one sample that reach it.
 *
 * `random` depends only on the sample's context, the name, and how often the name was visited,
 * so adding a transform of another name to a pipeline does not change what this one draws.
 */
export function transform(
  name: string,
  apply: (sample: Sample, random: Random) => Result | Promise<Result>,
): Transform {
  return visiting(name, (sample, random) => {
    const emit = (result: Result): Sample[] => adopt(result, sample.context);
    const fail = (error: unknown): never => {
      throw locatePluginError(error, { stage: name, ...placeOf(sample) });
    };
    try {
      const { watcher } = sample.context.tally as WatchedTally;
      const result = watcher ? watcher.step(name, sample, () => apply(sample, random)) : apply(sample, random);
      if (!(result instanceof Promise)) return emit(result);
      return of(result).pipe(
        concatMap((pending) => pending.then(emit).catch(fail)),
        concatMap((samples) => samples),
      );
    } catch (error) {
      return fail(error);
    }
  });
}

/** An operator that counts each sample's visit to a name, and gives `project` that visit's randomness. */
export function visiting(
  name: string,
  project: (sample: Sample, random: Random) => ObservableInput<Sample>,
): Transform {
  return (samples) =>
    defer(() => {
      const apart = copyForker(name);
      return samples.pipe(
        concatMap((sample) => {
          if (!isSample(sample)) throw notASample('its input', sample, name);
          const { context, random } = visit(name, apart(sample.context));
          return project(edited(sample, { context }), random);
        }),
      );
    });
}

function visit(name: string, context: Context): { context: Context; random: Random } {
  const visits = context.visits.get(name) ?? 0;
  const random = lazyRandom(() => {
    const { seed, epoch, slot, attempt, path } = context;
    if (seed !== undefined) return [seed, epoch, slot, attempt, name, visits, ...path];
    // A default seed would give every sample of a plain stream the same draws.
    const reason = 'the sample has no seed; put seeded(n) at the start of the stream, or use a loader';
    throw new MasklineError('NOT_SEEDED', reason, { stage: name, kind: 'usage' });
  });
  return { context: edited(context, { visits: new Map(context.visits).set(name, visits + 1) }), random };
}

function isSample(value: unknown): value is Sample {
  return typeof value === 'object' && value !== null && 'layers' in value && 'context' in value;
}

function notASample(what: string, actual: unknown, stage?: string): MasklineError {
  return new MasklineError('NOT_A_SAMPLE', `${what} is not a sample`, { stage, actual: typeof actual, kind: 'usage' });
}

function adopt(result: Result, context: Context): Sample[] {
  const several = Array.isArray(result);
  return ((several ? result : [result]) as readonly Sample[]).map((sample, index) => {
    if (!isSample(sample)) throw notASample('its result', sample);
    // A sample that was built afresh takes its input's place in the run.
    const own = sample.context.tally === context.tally ? sample.context : context;
    return edited(sample, { context: several ? fork(own, index) : own });
  });
}

/** Runs transforms on one sample, and gives all that they emit. */
export function applyTransform(transforms: Transform, sample: Sample): Promise<Sample[]> {
  return lastValueFrom(of(sample).pipe(transforms, toArray()));
}
