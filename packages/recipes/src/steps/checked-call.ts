// Calls a step's function, and says where and how its options are wrong. No table of options is kept: the function is asked.
import { expectNoOtherOptions, isMasklineError } from '@maskline/core';
import { positioned, suggest } from './faults.js';
import type { Options, Step } from './step.js';

type Make = Step['make'];

/** Options that built-ins leave to a helper, out of a copy, where neither watching nor reading finds them. */
const HANDED_ON = [
  'size',
  'fill',
  'ifSmaller',
  'minVisibility',
  'positiveIou',
  'negativeIou',
  'crowdOverlap',
  'weights',
];

/** The keys that an error refuses, if it is from `expectNoOtherOptions`. */
const refusedBy = (error: unknown): string[] | undefined =>
  isMasklineError(error) && error.code === 'UNKNOWN_OPTION' && Array.isArray(error.actual)
    ? (error.actual as string[])
    : undefined;

function watched(options: Options, read: Set<string>): Options {
  return new Proxy(options, {
    get(target, key): unknown {
      if (typeof key === 'string') read.add(key);
      return Reflect.get(target, key);
    },
  });
}

function refusedKeys(make: Make, options: Options): string[] | undefined {
  try {
    make(options);
    return undefined;
  } catch (error) {
    return refusedBy(error);
  }
}

/**
 * The options that a function takes, given some that it refuses. It is offered every key that it reads and every word
 * of its source, without values, and what it does not refuse is an option.
 */
function optionNames(make: Make, wrong: Options, more: readonly string[]): string[] {
  const words = new Set([...HANDED_ON, ...more, ...(String(make).match(/\b[a-z]\w*/g) ?? [])]);
  refusedKeys(make, watched(wrong, words));
  const refused = refusedKeys(make, { ...Object.fromEntries([...words].map((word) => [word, undefined])), ...wrong });
  return refused ? [...words].filter((word) => !refused.includes(word)) : [];
}

/** `likely` has more words that may be its options. */
export function callAt<Made>(
  position: string,
  make: (options: Options) => Made,
  options: Options,
  likely: readonly string[] = [],
): Made {
  try {
    return make(options);
  } catch (error) {
    const [unknown] = refusedBy(error) ?? [];
    // The key may also be one inside an option's value.
    const isOwn = unknown !== undefined && Object.hasOwn(options, unknown);
    throw positioned(position, error, isOwn ? suggest(unknown, optionNames(make, options, likely)) : '');
  }
}

/** A built-in that takes no options does not look at them, so those that were never read are refused here. */
export function refusingUnread(name: string, make: Make): Make {
  const strict: Make = (options) => {
    const read = new Set<string>();
    const made = make(watched(options, read));
    expectNoOtherOptions(name, Object.fromEntries(Object.entries(options).filter(([key]) => !read.has(key))));
    return made;
  };
  return Object.assign(strict, { toString: () => String(make) });
}
