// The loader only carries a pipeline that is data. What its steps mean is left to a reader, found when one is needed.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { MasklineError, type PipelineData, type PipelineDefinition } from '@maskline/core';
import { explainLoadFailure } from './load-failure.js';
import { importModule } from './typescript.js';

/** In an optional peer, so that a loader of modules needs no plugin installed. */
const READER = '@maskline/recipes/reader';

interface Reader {
  readPipeline(
    data: unknown,
    surroundings: { base: string; evaluation: boolean; importModule(url: URL): Promise<unknown> },
  ): Promise<PipelineDefinition>;
}

/** The content and its place, fixed once, so that every thread builds the same pipeline. */
export interface PinnedData {
  readonly pinnedData: unknown;
  /** The URL that specifiers are resolved from. */
  readonly base: string;
  readonly file?: string;
}

const has = (value: unknown, key: string): boolean => typeof value === 'object' && value !== null && key in value;

export const isPinned = (pipeline: unknown): pipeline is PinnedData => has(pipeline, 'pinnedData');

/** Also one that lacks its `format`, so that the reader can say so. */
export const isData = (pipeline: unknown): pipeline is PipelineData =>
  !has(pipeline, 'transforms') && ['format', 'train', 'eval'].some((key) => has(pipeline, key));

export const isDataFile = ({ protocol, pathname }: URL): boolean => protocol === 'file:' && /\.json$/i.test(pathname);

const unusable = (reason: string, file?: string, cause?: unknown): MasklineError =>
  new MasklineError('BAD_PIPELINE', reason, { stage: 'pipeline', file, kind: 'usage', cause });

export function pinObject(data: PipelineData): PinnedData {
  const base = pathToFileURL(join(process.cwd(), '/')).href;
  try {
    return { pinnedData: structuredClone(data), base };
  } catch (cause) {
    const problem = cause instanceof RangeError ? 'is nested too deeply' : 'holds a function or the like';
    throw unusable(`it must be JSON, with each step as { use: 'name' }, but it ${problem}`);
  }
}

export async function pinFile(url: URL): Promise<PinnedData> {
  const file = fileURLToPath(url);
  const bytes = await readFile(url).catch(async (cause: unknown) => {
    throw unusable(`cannot be loaded: ${await explainLoadFailure(cause, url)}`, file);
  });
  try {
    return { pinnedData: JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(bytes)), base: url.href, file };
  } catch (cause) {
    const reason = cause instanceof SyntaxError ? `it is not JSON: ${cause.message}` : 'it must be saved as UTF-8';
    throw unusable(reason.replace(/\s+/g, ' '), file);
  }
}

export async function defineFromData(
  { pinnedData, base }: PinnedData,
  evaluation: boolean,
): Promise<PipelineDefinition> {
  const reader = (await import(READER).catch((cause: NodeJS.ErrnoException) => {
    if (cause.code !== 'ERR_MODULE_NOT_FOUND') throw cause;
    throw unusable('a pipeline that is data needs @maskline/recipes; install it beside the loader', undefined, cause);
  })) as Reader;
  return reader.readPipeline(pinnedData, { base, evaluation, importModule: importExplained });
}

async function importExplained(url: URL): Promise<unknown> {
  try {
    return await importModule(url);
  } catch (cause) {
    throw unusable(`cannot be loaded: ${await explainLoadFailure(cause, url)}`, undefined, cause);
  }
}
