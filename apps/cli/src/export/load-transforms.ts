import { definePipeline, isMasklineError, MasklineError } from '@maskline/core';
import type { Pipeline, PipelineDefinition, Transform } from '@maskline/core';

/** The transforms of a pipeline's module. An export needs samples, where a loader gives batches. */
export async function loadTransforms(
  url: URL,
  options: Record<string, unknown>,
  evaluation: boolean,
): Promise<Transform> {
  try {
    const { default: found } = (await import(url.href)) as { default?: PipelineDefinition | Pipeline };
    if (found === undefined) throw new Error('it has no default export');
    return definePipeline(typeof found === 'function' ? found : () => found)(options, { evaluation }).transforms;
  } catch (cause) {
    if (isMasklineError(cause)) throw cause;
    const reason = `cannot be loaded: ${cause instanceof Error ? cause.message : String(cause)}`;
    throw new MasklineError('BAD_PIPELINE', reason, { stage: 'pipeline', file: url.href, kind: 'usage', cause });
  }
}
