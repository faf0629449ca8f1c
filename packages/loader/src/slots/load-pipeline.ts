import { pathToFileURL } from 'node:url';
import { badOption, definePipeline, isMasklineError, MasklineError } from '@maskline/core';
import type { Pipeline, PipelineDefinition } from '@maskline/core';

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

/** Every thread builds its own pipeline from the same source. */
export async function loadPipeline({ pipeline, options, collate, evaluation }: PipelineSource): Promise<Pipeline> {
  try {
    const found = isModule(pipeline)
      ? ((await import(moduleUrl(pipeline).href)) as { default?: unknown }).default
      : pipeline;
    const built = toDefinition(found)(options, { evaluation });
    return Object.keys(collate).length > 0 ? { ...built, collate: built.collate.with(collate) } : built;
  } catch (cause) {
    if (isMasklineError(cause)) throw cause;
    const reason = `cannot be loaded: ${cause instanceof Error ? cause.message : String(cause)}`;
    const file = isModule(pipeline) ? String(pipeline) : undefined;
    throw new MasklineError('BAD_PIPELINE', reason, { stage: 'pipeline', file, kind: 'usage', cause });
  }
}

/** Through `definePipeline`, a plain function or object gets the same checks as a defined one. */
function toDefinition(found: unknown): PipelineDefinition {
  if (typeof found === 'function') return definePipeline(found as PipelineDefinition);
  if (typeof found === 'object' && found !== null) return definePipeline(() => found as Pipeline);
  throw badOption('loader', 'pipeline', 'a definePipeline(...), or a module with one as its default export', found);
}
