import type { Collator } from './batch.js';
import type { DatasetInfo } from './dataset-info.js';
import { MasklineError } from './errors.js';
import { badOption, didYouMean, expectInteger, expectNoOtherOptions } from './options.js';
import type { Transform } from './transform.js';
import { checkWiring } from './wiring.js';

export interface Pipeline {
  readonly transforms: Transform;
  readonly collate: Collator;
}

export interface PipelineMode {
  /** Whether the evaluation form is wanted. */
  readonly evaluation: boolean;
  /** The dataset's categories and class counts. A loader and the command line always give it. */
  readonly dataset?: DatasetInfo;
}

type JsonObject = Readonly<Record<string, unknown>>;

/** A pipeline's options and its collator's, as a checkpoint holds them. */
interface RunOptions {
  readonly options: JsonObject;
  readonly collate: JsonObject;
}

/** What checkpoints know a pipeline by, in place of its module's text. */
export interface PipelineIdentity {
  readonly name: string;
  /** From 1. Raise it when the same options come to give other batches. */
  readonly version: number;
  /** For options that are left out or `null`, both when the pipeline is built and when runs are compared. */
  readonly defaults?: JsonObject;
  /** Gives equal settings one spelling, and leaves out those that change no batch. It also gets its own results. */
  readonly canonical?: (run: RunOptions) => RunOptions;
  /** What `fingerprint.pipeline` is in older checkpoints that this version goes on from. */
  readonly formerly?: readonly string[];
}

/** The default export of a pipeline's module. */
export interface PipelineDefinition<Options = Record<string, unknown>> {
  (options?: Partial<Options>, mode?: PipelineMode): Pipeline;
  /** For a loader, if the pipeline was given one. Here `canonical` fills in the defaults too. */
  readonly identity?: Required<PipelineIdentity>;
}

/**
 * Defines a pipeline as a function of JSON options, so that workers, the command line and Python can all set them.
 * An option that `build` does not read is refused, which catches misspellings.
 */
// eslint-disable-next-line @typescript-eslint/no-explicit-any -- lets `({ size = 640 }) => ...` go without a type
export function definePipeline<Options extends object = Record<string, any>>(
  build: (options: Options, mode: PipelineMode) => Pipeline,
  identity?: PipelineIdentity,
): PipelineDefinition<Options> {
  if (identity === undefined) return withChecks(build);
  const complete = completeIdentity(identity);
  // Not enumerable, so that a wrapper which copies a definition's properties does not pass for it.
  return Object.defineProperty(withChecks(build, complete.defaults), 'identity', { value: complete });
}

function completeIdentity(identity: PipelineIdentity): Required<PipelineIdentity> {
  const {
    name,
    version,
    defaults = {},
    canonical = (run: RunOptions) => run,
    formerly = [],
    ...unknown
  } = { ...identity };
  if (typeof name !== 'string' || name === '') throw badOption('pipeline', 'name', 'some text', name);
  expectNoOtherOptions('pipeline', unknown);
  expectInteger('pipeline', 'version', version, 1);
  if (typeof defaults !== 'object' || defaults === null || Array.isArray(defaults)) {
    throw badOption('pipeline', 'defaults', 'a JSON object', defaults);
  }
  if (typeof canonical !== 'function') throw badOption('pipeline', 'canonical', 'a function', canonical);
  const listed: unknown = formerly;
  if (!Array.isArray(listed) || listed.some((each) => typeof each !== 'string')) {
    throw badOption('pipeline', 'formerly', 'a list of strings', formerly);
  }
  return {
    ...{ name, version, defaults, formerly },
    canonical: ({ options, collate }) => canonical({ options: withDefaults(options, defaults), collate }),
  };
}

function withDefaults(given: JsonObject, defaults: JsonObject): JsonObject {
  const filled = Object.entries(defaults).map(([key, fallback]) => [key, given[key] ?? fallback] as const);
  return { ...given, ...Object.fromEntries(filled) };
}

function withChecks<Options extends object>(
  build: (options: Options, mode: PipelineMode) => Pipeline,
  defaults?: JsonObject,
): PipelineDefinition<Options> {
  return (options = {}, mode = { evaluation: false }) => {
    const read = new Set<string | symbol>();
    const watched = new Proxy(defaults ? withDefaults(options, defaults) : options, {
      get: (target, key): unknown => {
        read.add(key);
        return Reflect.get(target, key);
      },
    });
    const { transforms, collate, ...unknown } = build(watched as Options, mode);
    const unread = Object.keys(options).filter((key) => !read.has(key));
    if (unread.length > 0) {
      const expected = [...read].map(String);
      const reason = `unknown option ${unread.join(', ')}; it takes ${expected.join(', ') || 'none'}${didYouMean(unread[0], expected)}`;
      throw new MasklineError('UNKNOWN_OPTION', reason, { stage: 'pipeline', expected, actual: unread, kind: 'usage' });
    }
    expectNoOtherOptions('pipeline', unknown);
    checkWiring(transforms);
    if (typeof collate?.assemble !== 'function') throw badOption('pipeline', 'collate', 'a collator()', collate);
    return { transforms, collate };
  };
}
