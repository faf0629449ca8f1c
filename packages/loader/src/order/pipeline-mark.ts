import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import type { PipelineDefinition } from '@maskline/core';
import type { Settings } from '../options.js';
import { isModule, moduleUrl } from '../slots/load-pipeline.js';

/** How checkpoints know a pipeline. */
export interface PipelineMark {
  /** What a new checkpoint holds. */
  readonly current: string;
  /** All that an older one may hold. */
  readonly accepted: readonly string[];
  readonly identity: PipelineDefinition['identity'];
}

export async function markPipeline(
  pipeline: Settings['pipeline'],
  identity: PipelineMark['identity'],
): Promise<PipelineMark> {
  const url = isModule(pipeline) ? moduleUrl(pipeline) : undefined;
  const unnamed = url ? await hashModule(url) : 'inline';
  if (!identity) return { current: unnamed, accepted: [unnamed], identity };
  const current = `${identity.name}@${identity.version}`;
  // A module that only re-exports a recipe was once known by its own text, and an inline recipe as `inline`.
  return { current, accepted: [current, unnamed, ...identity.formerly], identity };
}

/** The name in a mark, if it has one. */
export const nameIn = (mark: string): string | undefined => /^(.+)@\d+$/s.exec(mark)?.[1];

/** Ignores a byte order mark and line ends, which differ between checkouts of the same code. */
async function hashModule(url: URL): Promise<string> {
  const text = url.protocol === 'file:' ? new TextDecoder().decode(await readFile(url)) : url.href;
  return createHash('sha256').update(text.replaceAll('\r\n', '\n')).digest('hex');
}
