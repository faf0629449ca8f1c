import type { StepData } from '@maskline/core';
import { defaultsOf } from './defaults.js';
import { isBuiltIn, looksLikeSteps } from './read-steps.js';
import { INNER_KEYS } from './step.js';

/** Of a step that may be another author's, whose `steps` may be a count. */
const innerLists = (step: StepData): [key: string, steps: StepData[]][] =>
  INNER_KEYS.filter((key) => looksLikeSteps(step[key])).map((key) => [key, step[key] as StepData[]]);

const keepsAntialiasing = (step: StepData): boolean =>
  isBuiltIn(step.use) &&
  step.antialias !== false &&
  innerLists(step).every(([, steps]) => steps.every(keepsAntialiasing));

/** The steps with their defaults written out. */
export function withDefaults(outermost: readonly StepData[]): StepData[] {
  // A step antialiases as those before it did, which is known only if none can have turned that off.
  const antialiases = outermost.every(keepsAntialiasing);
  function fill(step: StepData): StepData {
    const { antialias, ...others } = defaultsOf(step);
    const inner = innerLists(step).map(([key, steps]) => [key, steps.map(fill)] as const);
    const missing = { ...others, ...(antialiases && antialias !== undefined && { antialias }) };
    // The first copy puts `use` and the given options in front.
    return { ...step, ...missing, ...step, ...Object.fromEntries(inner) };
  }
  return outermost.map(fill);
}
