import { badOption } from '@maskline/core';

/** A bare number would destructure to all the defaults, and be ignored without a word. */
export function optionsOf<Options extends object>(stage: string, options: Options): Options {
  if (typeof options === 'object' && options !== null && !Array.isArray(options)) return options;
  throw badOption(stage, 'options', 'an object with named fields', options);
}
