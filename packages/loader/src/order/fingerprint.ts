import { isDeepStrictEqual } from 'node:util';
import { type Collator, MasklineError, type StepData, stringifyJson } from '@maskline/core';
import type { Settings } from '../options.js';
import type { Fingerprint } from './checkpoint.js';
import { nameIn, type PipelineMark } from './pipeline-mark.js';

/** What a run is known by. */
export interface Identity {
  /** What its checkpoints hold. */
  readonly saved: Fingerprint;
  readonly pipeline: PipelineMark;
}

/** In any pipeline, options of these names are taken to be what they are in a collator: limits that change no batch. */
const BUDGETS = ['cacheBytes', 'maxBytes'];

const PIPELINE_DIFFERS = 'the pipeline differs';

export function takeFingerprint(settings: Settings, pipeline: PipelineMark, collator: Collator): Identity {
  const { dataset, options, batchSize, worldSize, seed, shuffle, evaluation, repeatThreshold } = settings;
  const order = { batchSize, worldSize, seed, shuffle, evaluation, repeatThreshold };
  const given = { dataset: dataset.fingerprint, pipeline: pipeline.current, options, collate: collator.options };
  return { saved: canonical({ ...given, ...order }, pipeline), pipeline };
}

/** With the pipeline's defaults and spellings, without budgets, and as it will come back from a file. */
function canonical(fingerprint: Fingerprint, { identity }: PipelineMark): Fingerprint {
  const { options, collate } = identity?.canonical(fingerprint) ?? fingerprint;
  const deciding = Object.entries({ ...options }).filter(([key]) => !BUDGETS.includes(key));
  return JSON.parse(stringifyJson({ ...fingerprint, options: Object.fromEntries(deciding), collate })) as Fingerprint;
}

/** Each way in which a checkpoint's run differs from this one, in words. */
export function findMismatches(saved: Fingerprint, { saved: current, pipeline }: Identity): string[] {
  const isSame = pipeline.accepted.includes(saved.pipeline);
  if (!isSame && nameIn(saved.pipeline) !== nameIn(current.pipeline)) {
    // The options of another pipeline mean other things.
    return differences({ ...saved, options: {} }, { ...current, options: {} }, []);
  }
  // Today's rules are applied to what was saved, which gives it the default of any option that has come since.
  const then = canonicalIfSound({ ...saved, pipeline: isSame ? current.pipeline : saved.pipeline }, pipeline);
  return differences(then, canonical(current, pipeline), []);
}

/** Options that today's pipeline cannot make sense of are compared as they are, and so named as differences. */
function canonicalIfSound(saved: Fingerprint, pipeline: PipelineMark): Fingerprint {
  try {
    return canonical(saved, pipeline);
  } catch {
    return saved;
  }
}

export function mismatchError(found: readonly string[], saved: Fingerprint, current: Identity): MasklineError {
  const byText = found.includes(PIPELINE_DIFFERS) && ![saved.pipeline, current.saved.pipeline].includes('inline');
  const note = byText ? ' A pipeline without a name and version is known by its whole text, comments included.' : '';
  const reason = `it is from another run: ${found.join('; ')}.${note} Restore the settings, start afresh, or set \`allowMismatch: true\``;
  const details = { stage: 'checkpoint', expected: saved, actual: current.saved };
  return new MasklineError('CHECKPOINT_MISMATCH', reason, { ...details, kind: 'usage' });
}

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

const show = (value: unknown): string => JSON.stringify(value) ?? 'not set';

const areSteps = (value: unknown): value is StepData[] =>
  Array.isArray(value) && value.every((each) => isRecord(each) && typeof each.use === 'string');

function differences(saved: unknown, current: unknown, path: readonly string[]): string[] {
  if (isRecord(saved) && isRecord(current)) {
    const keys = Object.keys({ ...saved, ...current });
    return keys.flatMap((key) => differences(saved[key], current[key], [...path, key]));
  }
  if (isDeepStrictEqual(saved, current)) return [];
  if (areSteps(saved) && areSteps(current)) return stepDifferences(saved, current, path);
  const name = path.join('.');
  if (name === 'dataset') return ['the dataset differs'];
  if (name === 'pipeline') return [describePipelines(String(saved), String(current))];
  return [`${name} was ${show(saved)} and is ${show(current)}`];
}

/** Ends at the first step that is another one, since all that follow may only have moved. */
function stepDifferences(saved: readonly StepData[], current: readonly StepData[], path: readonly string[]): string[] {
  const found: string[] = [];
  for (let index = 0; index < Math.max(saved.length, current.length); index++) {
    const [was, is] = [saved.at(index), current.at(index)];
    const position = `${path.join('.')}[${index}]`;
    if (was?.use !== is?.use) return [...found, `${position} was ${show(was?.use)} and is ${show(is?.use)}`];
    found.push(...differences(was, is, [position]));
  }
  return found;
}

function describePipelines(saved: string, current: string): string {
  const known = [nameIn(saved) && `was ${saved}`, nameIn(current) && `is ${current}`].filter(Boolean);
  return known.length > 0 ? `${PIPELINE_DIFFERS}: it ${known.join(' and ')}` : PIPELINE_DIFFERS;
}
