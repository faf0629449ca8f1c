import { fileURLToPath, pathToFileURL } from 'node:url';
import {
  badOption,
  definePipeline,
  isMasklineError,
  locateError,
  MasklineError,
  type DatasetInfo,
} from '@maskline/core';
import type { Dataset, Pipeline, PipelineData, PipelineDefinition } from '@maskline/core';
import { infoOf } from '@maskline/core/engine';
import { defineFromData, isData, isDataFile, isPinned, pinFile, pinObject, type PinnedData } from './data-pipeline.js';
import { explainLoadFailure } from './load-failure.js';
import { importModule } from './typescript.js';

export interface PipelineSource {
  readonly pipeline: string | URL | PipelineDefinition<never> | Pipeline | PipelineData | PinnedData;
  readonly options: Readonly<Record<string, unknown>>;
  /** Replaces some of the collator's options. */
  readonly collate: Readonly<Record<string, unknown>>;
  readonly evaluation: boolean;
}

export const isModule = (pipeline: unknown): pipeline is string | URL =>
  typeof pipeline === 'string' || pipeline instanceof URL;

export function moduleUrl(module: string | URL): URL {
  return module instanceof URL || /^(file|data):/.test(module) ? new URL(module) : pathToFileURL(module);
}

/** Reads a pipeline that is a file of data. Any other is left as it is. */
export async function pinIfFile(pipeline: PipelineSource['pipeline']): Promise<PipelineSource['pipeline']> {
  return isModule(pipeline) && isDataFile(moduleUrl(pipeline)) ? pinFile(moduleUrl(pipeline)) : pipeline;
}

/** What a pinned pipeline stands for: a module's default export, the definition that data describes, or itself. */
async function findPipeline(pipeline: PipelineSource['pipeline'], evaluation: boolean): Promise<unknown> {
  if (isPinned(pipeline)) return defineFromData(pipeline, evaluation);
  if (!isModule(pipeline)) return pipeline;
  const { default: found } = (await importModule(moduleUrl(pipeline))) as {
    default?: { __esModule?: true; default?: unknown };
  };
  // A module that was compiled to CommonJS has all its exports in the default one.
  return found?.__esModule ? found.default : found;
}

/** Builds a pipeline as a loader would, for this dataset if one is given. */
export async function loadPipeline(source: PipelineSource, dataset?: Dataset): Promise<Pipeline> {
  const pipeline = isData(source.pipeline) ? pinObject(source.pipeline) : await pinIfFile(source.pipeline);
  return (await buildPipeline({ ...source, pipeline }, infoOf(dataset))).pipeline;
}

/** Every thread builds its own pipeline from the same source, in which data is pinned. */
export async function buildPipeline(
  { pipeline, options, collate, evaluation }: PipelineSource,
  dataset: DatasetInfo | undefined,
): Promise<{ pipeline: Pipeline; identity: PipelineDefinition['identity'] }> {
  const module = isModule(pipeline) ? moduleUrl(pipeline) : undefined;
  try {
    const found = await findPipeline(pipeline, evaluation);
    const built = toDefinition(found)(options, { evaluation, dataset });
    const collator = Object.keys(collate).length > 0 ? built.collate.with(collate) : built.collate;
    return { pipeline: { ...built, collate: collator }, identity: (found as PipelineDefinition).identity };
  } catch (cause) {
    const file = module?.protocol === 'file:' ? fileURLToPath(module) : module?.href;
    if (isMasklineError(cause) && isPinned(pipeline)) throw locateError(cause, { file: pipeline.file });
    if (isMasklineError(cause)) throw cause.code === 'BAD_PIPELINE' ? locateError(cause, { file }) : cause;
    const reason = `cannot be loaded: ${await explainLoadFailure(cause, module)}`;
    throw new MasklineError('BAD_PIPELINE', reason, { stage: 'pipeline', file, kind: 'usage', cause });
  }
}

/** Through `definePipeline`, a plain function or object gets the same checks as a defined one. */
function toDefinition(found: unknown): PipelineDefinition {
  if (typeof found === 'function') return definePipeline(found as PipelineDefinition);
  if (typeof found === 'object' && found !== null) return definePipeline(() => found as Pipeline);
  throw badOption('loader', 'pipeline', 'a definePipeline(...), or a module with one as its default export', found);
}
