import { type BatchData, type Collator, locateError, type Pipeline } from '@maskline/core';
import { moduleUrl } from './load-pipeline.js';

/** A program that carries batches elsewhere, and decides where their bytes go. It is no part of a checkpoint. */
export interface Host {
  /** The URL or path of a module. Each thread that makes batches uses what its `wrapCollator(collator, data)` gives. */
  readonly module: string;
  /** Cloned for each thread. */
  readonly data?: unknown;
  /** Gets each batch that was made ahead and will never be read, on the main thread. */
  readonly discard?: (batch: BatchData) => void;
}

interface HostModule {
  wrapCollator(collator: Collator, data: unknown): Collator | Promise<Collator>;
}

/** The pipeline with the form of collator that the consumer asks for. */
export async function forConsumer(
  loaded: Pipeline,
  { host, compact }: { readonly host?: Host; readonly compact?: boolean },
): Promise<Pipeline> {
  const pipeline = { ...loaded, collate: (compact && loaded.collate.compact?.()) || loaded.collate };
  if (!host) return pipeline;
  try {
    const module = (await import(moduleUrl(host.module).href)) as HostModule;
    return { ...pipeline, collate: await module.wrapCollator(pipeline.collate, host.data) };
  } catch (error) {
    throw locateError(error, { stage: 'host', file: host.module });
  }
}
