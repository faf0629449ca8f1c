import { BUILT_INS, type StepKind } from './built-ins.js';
import { callAt, refusingUnread } from './checked-call.js';
import { fault, suggest } from './faults.js';
import { isObject } from './format.js';
import { INNER_KEYS, type Options, type Step, withoutNulls } from './step.js';
import { importFactory, type ModuleAccess } from './third-party.js';

/** In one list, with all that are inside it. A sample passes through them on one stack. */
const MAX_STEPS = 256;

export const isBuiltIn = (use: string): boolean => !use.includes('#');

export const looksLikeSteps = (value: unknown): boolean =>
  Array.isArray(value) && value.some((each) => isObject(each) && 'use' in each);

/** Finds the function of each step in a list. Each will name its position if its options turn out wrong. */
export function readSteps(outermost: unknown, key: string, kind: StepKind, access: ModuleAccess): Promise<Step[]> {
  let count = 0;

  async function readList(list: unknown, position: string, of: StepKind): Promise<Step[]> {
    if (!Array.isArray(list)) throw fault(position, 'it must be a list of steps, as in [{ "use": "flip" }]');
    const steps: Step[] = [];
    for (const [index, each] of list.entries()) steps.push(await readStep(each, `${position}[${index}]`, of));
    return steps;
  }

  async function readStep(data: unknown, position: string, of: StepKind): Promise<Step> {
    if (++count > MAX_STEPS) throw fault(position, `${key} passes the limit of ${MAX_STEPS} steps`);
    const { use, ...given } = isObject(data) ? data : ({} as Options);
    if (typeof use !== 'string') throw fault(position, 'a step is an object with a name, as in { "use": "flip" }');
    const named = `${position} (${use})`;
    const factory = isBuiltIn(use)
      ? findBuiltIn(use, position, of)
      : ((await importFactory(use, named, access)) as Step['make']);
    const options = { ...(isBuiltIn(use) ? withoutNulls(given) : given) };
    const inner: Record<string, Step[]> = {};
    for (const name of INNER_KEYS) {
      // Another author's `steps` may be a count.
      if (isBuiltIn(use) ? !(name in options) : !looksLikeSteps(options[name])) continue;
      inner[name] = await readList(options[name], `${position}.${name}`, 'transform');
      delete options[name];
    }
    const make = (all: Options): unknown => {
      const made = callAt(named, factory, all, INNER_KEYS);
      if (typeof made === 'function') return made;
      throw fault(named, `the export must be a function that takes options and returns a ${of}`);
    };
    return { use, make, options, inner };
  }

  return readList(outermost, key, kind);
}

function findBuiltIn(use: string, position: string, kind: StepKind): Step['make'] {
  const found = BUILT_INS[kind].get(use);
  if (found) return refusingUnread(use, found as Step['make']);
  if (BUILT_INS.hook.has(use)) throw fault(position, `${use} is a hook, and belongs in collate.hooks`);
  if (BUILT_INS.transform.has(use)) throw fault(position, `${use} is a transform, and belongs in train or eval`);
  throw fault(position, `there is no built-in ${kind} ${use}${suggest(use, [...BUILT_INS[kind].keys()])}`);
}
