import { type Dataset, MasklineError, type PipelineData, tensorsOf } from '@maskline/core';
import type { BatchData, Category, Sample } from '@maskline/core';
import { type CompactBatch, NAMED_KEYS } from '@maskline/core/engine';
import type { Checkpoint, LoaderOptions } from '@maskline/loader';
import { createLoaderFor, type FileBatch, type ServingLoader, type SharedFile } from '@maskline/loader/engine';
import { aboutDataset } from './described-dataset.js';
import type { Wording } from './reword.js';
import { loadSystemMemory } from './system-memory.js';

export interface DrawRequest {
  readonly subject: Sample | BatchData;
  readonly categories: readonly Category[];
  /** The user's options, unchecked. */
  readonly look: Readonly<Record<string, unknown>>;
}

/** How the program that serves finds what a request names. */
export interface Resolvers {
  resolveDataset(source: string | object | undefined, options: object): Promise<Dataset>;
  resolvePipeline(choice: Pick<OpenRequest, 'recipe' | 'pipeline'>): URL | PipelineData;
  /** The PNG that `show()` displays. */
  readonly draw?: (request: DrawRequest) => Promise<Uint8Array>;
}

export interface OpenRequest {
  readonly recipe?: string;
  readonly pipeline?: string | PipelineData;
  /** A path, or the description of a dataset that Python holds as a value. */
  readonly dataset?: string | object;
  /** Where relative paths start. */
  readonly folder?: string;
  readonly wording?: Wording;
  readonly dataOptions: object;
  /** Without a `timeout`, reads wait for ever. */
  readonly loader: Omit<LoaderOptions, 'dataset' | 'pipeline'>;
  readonly compact: boolean;
  readonly cores: number;
  readonly sharedFile?: Omit<SharedFile, 'system'>;
}

export interface Reply {
  readonly header: object;
  readonly payload?: readonly ArrayBufferView[];
  /** Called once the payload is written. */
  readonly afterSending?: () => void;
}

/** One Python loader's dataset, workers and shared memory. */
export class Session {
  /** The `release` of each batch whose segment Python has. */
  private readonly lent = new Map<number, () => void>();

  private constructor(
    readonly dataset: Dataset,
    private readonly loader: ServingLoader,
  ) {}

  static async open(request: OpenRequest, resolvers: Resolvers, signal: AbortSignal): Promise<Session> {
    if (request.folder) process.chdir(request.folder);
    const pipeline = resolvers.resolvePipeline(request);
    const dataset = await resolvers.resolveDataset(request.dataset, request.dataOptions);
    const { sharedFile, compact, cores } = request;
    const canShare = sharedFile && (await loadSystemMemory().catch(() => undefined));
    const file = canShare && { ...sharedFile, system: new URL('./system-memory.js', import.meta.url).href };
    const options = { timeout: Infinity, ...request.loader, dataset, pipeline, epochs: Infinity, signal };
    const loader = createLoaderFor({ file, compact, cores }, options);
    await loader.ready();
    return new Session(dataset, loader);
  }

  describe(): Reply {
    const { batchesPerEpoch: length, workers } = this.loader;
    return { header: { ...aboutDataset(this.dataset), length, workers, ...this.progress() } };
  }

  /** Takes back the segments that Python has let go of. */
  free(released: readonly number[]): void {
    for (const segment of released) {
      this.lent.get(segment)?.();
      this.lent.delete(segment);
    }
  }

  async seek(to: number | Checkpoint): Promise<Reply> {
    await this.loader.seek(to);
    return { header: { ...this.progress(), mismatches: typeof to === 'number' ? [] : this.loader.mismatches } };
  }

  /** Python reads ahead, so each batch carries the checkpoint that holds once its loop has it. */
  async read(): Promise<Reply> {
    const batch = await this.nextBatch();
    const { inFile, unfinished, imageIds, annotationIds, format, epoch, step } = batch;
    const payload: ArrayBufferView[] = [];
    const tensors = Object.entries(tensorsOf(batch)).map(([name, { type, dims, data }]) => {
      const start = inFile && Object.hasOwn(inFile.starts, name) ? inFile.starts[name] : undefined;
      if (start === undefined) payload.push(data);
      return { name, type, dims, start };
    });
    const about = { imageIds, annotationIds, format, epoch, step, unfinished, extra: Object.keys(batch.extra) };
    const carried = { files: batch.files, ...Object.fromEntries(NAMED_KEYS.map((key) => [key, batch[key]])) };
    const { epoch: nextEpoch, mayReadAhead } = this.loader;
    const release = (): void => batch.release();
    if (inFile) this.lent.set(inFile.segment, release);
    return {
      header: { ...about, ...carried, tensors, segment: inFile?.segment, nextEpoch, mayReadAhead, ...this.progress() },
      payload,
      afterSending: inFile ? undefined : release,
    };
  }

  close(): Promise<void> {
    return this.loader.close();
  }

  private progress(): object {
    return { checkpoint: this.loader.checkpoint(), stats: this.loader.stats() };
  }

  private async nextBatch(): Promise<FileBatch & CompactBatch> {
    const { loader } = this;
    const lastEpoch = loader.epoch + 1;
    // Evaluation gives no batch for skipped files. If it skips all, endless epochs would make this read endless too.
    const watch = setInterval(() => loader.epoch > lastEpoch && void loader.close(), 200);
    const batch = await loader.read().finally(() => clearInterval(watch));
    if (batch) return batch;
    throw new MasklineError('NO_USABLE_SAMPLE', 'every image of this rank was skipped as bad', { stage: 'loader' });
  }
}
