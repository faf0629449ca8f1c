// Steps whose functions are known. Recipes are written as these, and a pipeline's JSON is read into them.
import { type BatchHook, sequence, type StepData, type Transform } from '@maskline/core';

export const HEADER = { format: 'maskline-pipeline', version: 1 } as const;

export type Options = Readonly<Record<string, unknown>>;

export type Factory = (options: never) => unknown;

export interface Step {
  readonly use: string;
  readonly make: (options: Options) => unknown;
  /** All but those that hold steps. */
  readonly options: Options;
  readonly inner: { readonly steps?: readonly Step[]; readonly partner?: readonly Step[] };
}

type Inner = keyof Step['inner'];

export const INNER_KEYS: readonly Inner[] = ['steps', 'partner'];

type Written<Given> = { readonly [Key in keyof Given]: Key extends Inner ? readonly Step[] : Given[Key] };

/** A built-in with its options, checked by type. */
export function step<Given extends object | undefined>(
  make: (options: Given) => Transform | BatchHook,
  written?: Written<Given>,
): Step {
  const { steps, partner, ...options } = { ...written } as Step['inner'];
  return { use: make.name, make: make as Step['make'], options, inner: { steps, partner } };
}

/** `null` stands for the default. */
export const withoutNulls = (options: Options): Options =>
  Object.fromEntries(Object.entries(options).filter(([, value]) => value !== null && value !== undefined));

function build({ make, options, inner: { steps, partner } }: Step): unknown {
  return make({
    ...options,
    ...(steps && { steps: steps.map(build) }),
    ...(partner && { partner: toTransform(partner) }),
  });
}

export const toTransform = (steps: readonly Step[]): Transform => sequence(steps.map(build) as Transform[]);

export const toHooks = (steps: readonly Step[]): BatchHook[] => steps.map(build) as BatchHook[];

export function toData(steps: readonly Step[], optionsOf = (each: Step): Options => each.options): StepData[] {
  return steps.map((each) => {
    const inner = INNER_KEYS.map((key) => [key, each.inner[key] && toData(each.inner[key], optionsOf)] as const);
    const given = [...Object.entries(optionsOf(each)), ...inner].filter(([, value]) => value !== undefined);
    return { use: each.use, ...Object.fromEntries(given) };
  });
}
