import type { Collator } from './batch.js';
import { MasklineError } from './errors.js';
import { badOption, expectNoOtherOptions } from './options.js';
import type { Transform } from './transform.js';

export interface Pipeline {
  readonly transforms: Transform;
  readonly collate: Collator;
}

export interface PipelineMode {
  /** Whether the evaluation form is wanted. */
  readonly evaluation: boolean;
}

/** The default export of a pipeline's module. */
export type PipelineDefinition<Options = Record<string, unknown>> = (
  options?: Partial<Options>,
  mode?: PipelineMode,
) => Pipeline;

/**
 * Defines a pipeline as a function of JSON options, so that workers, the command line and Python can all set them.
 * An option that `build` does not read is refused, which catches misspellings.
 */
// eslint-disable-next-line @typescript-eslint/no-explicit-any -- lets `({ size = 640 }) => ...` go without a type
export function definePipeline<Options extends object = Record<string, any>>(
  build: (options: Options, mode: PipelineMode) => Pipeline,
): PipelineDefinition<Options> {
  return (options = {}, mode = { evaluation: false }) => {
    const read = new Set<string | symbol>();
    const watched = new Proxy(options, {
      get: (target, key): unknown => {
        read.add(key);
        return Reflect.get(target, key);
      },
    });
    const { transforms, collate, ...unknown } = build(watched as Options, mode);
    const unread = Object.keys(options).filter((key) => !read.has(key));
    if (unread.length > 0) {
      const expected = [...read].map(String);
      const reason = `unknown option ${unread.join(', ')}; it takes ${expected.join(', ') || 'none'}`;
      throw new MasklineError('UNKNOWN_OPTION', reason, { stage: 'pipeline', expected, actual: unread, kind: 'usage' });
    }
    expectNoOtherOptions('pipeline', unknown);
    if (typeof transforms !== 'function') throw badOption('pipeline', 'transforms', 'an RxJS operator', transforms);
    if (typeof collate?.assemble !== 'function') throw badOption('pipeline', 'collate', 'a collator()', collate);
    return { transforms, collate };
  };
}
