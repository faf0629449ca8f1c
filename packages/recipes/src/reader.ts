// What a loader calls for a pipeline that is data. An entry of its own, since it imports every plugin.
import { collator, COLLATOR_DEFAULTS } from '@maskline/collate';
import { definePipeline, type PipelineDefinition, type StepData } from '@maskline/core';
import { respelled } from './canonical.js';
import { callAt } from './steps/checked-call.js';
import { fault } from './steps/faults.js';
import { checkFormat, isObject } from './steps/format.js';
import { isBuiltIn, readSteps } from './steps/read-steps.js';
import { HEADER, type Step, toData, toHooks, toTransform, withoutNulls } from './steps/step.js';
import type { ModuleAccess } from './steps/third-party.js';
import { withDefaults } from './steps/with-defaults.js';

export interface Surroundings extends ModuleAccess {
  /** Which form is wanted. */
  readonly evaluation: boolean;
}

const contentOf = (steps: readonly Step[]): StepData[] =>
  toData(steps, ({ use, options }) => (isBuiltIn(use) ? respelled(options) : options));

/** One form of a pipeline's JSON, as a definition that takes no options. Both forms are checked. */
export async function readPipeline(data: unknown, surroundings: Surroundings): Promise<PipelineDefinition> {
  checkFormat(data);
  const collating = data.collate ?? {};
  if (!isObject(collating)) throw fault('collate', "it must be an object with the collator's options");
  const { hooks: listedHooks = [], ...output } = withoutNulls(collating);
  const train = await readSteps(data.train, 'train', 'transform', surroundings);
  const hasEval = data.eval !== undefined && data.eval !== null;
  const forms = { train, eval: hasEval ? await readSteps(data.eval, 'eval', 'transform', surroundings) : train };
  const hooks = await readSteps(listedHooks, 'collate.hooks', 'hook', surroundings);

  const form = surroundings.evaluation ? 'eval' : 'train';
  const training = toTransform(train);
  const transforms = { train: training, eval: hasEval ? toTransform(forms.eval) : training }[form];
  const collate = callAt('collate', collator, { ...output, hooks: toHooks(hooks) }, Object.keys(COLLATOR_DEFAULTS));
  // As defaults that nothing reads, the steps reach checkpoints, and no caller can set them.
  const defaults = { [form]: contentOf(forms[form]), hooks: contentOf(hooks) };
  return definePipeline(() => ({ transforms, collate }), {
    name: 'maskline/steps',
    version: HEADER.version,
    defaults,
    canonical: (run) => {
      const lists = Object.keys(defaults).map((key) => [key, withDefaults(run.options[key] as StepData[])] as const);
      return { ...run, options: { ...run.options, ...Object.fromEntries(lists) } };
    },
  });
}
