import { fileURLToPath, pathToFileURL } from 'node:url';
import { badOption, definePipeline, isMasklineError, locateError, MasklineError } from '@maskline/core';
import type { Pipeline, PipelineDefinition } from '@maskline/core';
import { explainLoadFailure } from './load-failure.js';
import { isTypeScript, prepareTypeScript } from './typescript.js';

export interface PipelineSource {
  readonly pipeline: string | URL | PipelineDefinition<never> | Pipeline;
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

/** A module's default export. */
export async function importPipeline(module: URL): Promise<unknown> {
  if (isTypeScript(module)) await prepareTypeScript(module);
  const { default: found } = (await import(module.href)) as { default?: { __esModule?: true; default?: unknown } };
  // A module that was compiled to CommonJS has all its exports in the default one.
  return found?.__esModule ? found.default : found;
}

/** Every thread builds its own pipeline from the same source. */
export async function loadPipeline({ pipeline, options, collate, evaluation }: PipelineSource): Promise<Pipeline> {
  const module = isModule(pipeline) ? moduleUrl(pipeline) : undefined;
  try {
    const found = module ? await importPipeline(module) : pipeline;
    const built = toDefinition(found)(options, { evaluation });
    return Object.keys(collate).length > 0 ? { ...built, collate: built.collate.with(collate) } : built;
  } catch (cause) {
    const file = module?.protocol === 'file:' ? fileURLToPath(module) : module?.href;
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
