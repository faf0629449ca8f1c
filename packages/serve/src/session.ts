import { type Dataset, MasklineError, tensorsOf } from '@maskline/core';
import type { CompactBatch } from '@maskline/core/engine';
import { type Checkpoint, createLoader, type LoadedBatch, type Loader, type LoaderOptions } from '@maskline/loader';
import type { HostData } from './host.js';
import { createSegmentTable, freeSegment, type SegmentTable, type SharedFile } from './segments.js';
import type { SharedBatch } from './shared-collator.js';
import { loadSystemMemory } from './system-memory.js';

/** How the program that serves finds what a request names. */
export interface Resolvers {
  resolveDataset(path: string | undefined, options: object): Promise<Dataset>;
  resolvePipeline(choice: { readonly recipe?: string; readonly pipeline?: string }): URL;
}

export interface OpenRequest {
  readonly recipe?: string;
  readonly pipeline?: string;
  readonly dataset?: string;
  readonly dataOptions: object;
  /** Without a `timeout`, reads wait for ever. */
  readonly loader: Omit<LoaderOptions, 'dataset' | 'pipeline'>;
  readonly compact: boolean;
  readonly sharedFile?: SharedFile;
}

export interface Reply {
  readonly header: object;
  readonly payload?: readonly ArrayBufferView[];
  /** Called once the payload is written. */
  readonly afterSending?: () => void;
}

/** One Python loader's dataset, workers and shared memory. */
export class Session {
  private constructor(
    readonly dataset: Dataset,
    private readonly loader: Loader,
    private readonly segments?: SegmentTable,
  ) {}

  static async open(request: OpenRequest, resolvers: Resolvers, signal: AbortSignal): Promise<Session> {
    const pipeline = resolvers.resolvePipeline(request);
    const dataset = await resolvers.resolveDataset(request.dataset, request.dataOptions);
    // Here first also because a native library that only workers load is unloaded with them.
    const canShare = request.sharedFile && (await loadSystemMemory().catch(() => undefined));
    const segments = canShare && createSegmentTable(request.sharedFile);
    const host = {
      module: new URL('./host.js', import.meta.url).href,
      data: { compact: request.compact, segments } satisfies HostData,
      discard: ({ shared }: SharedBatch) => segments && shared && freeSegment(segments, shared.segment),
    };
    const options = { timeout: Infinity, ...request.loader, dataset, pipeline, epochs: Infinity, host, signal };
    const loader = createLoader(options);
    await loader.ready();
    return new Session(dataset, loader, segments);
  }

  describe(): Reply {
    const { categories, findings = [] } = this.dataset;
    return { header: { categories, findings, length: this.loader.batchesPerEpoch, ...this.progress() } };
  }

  /** Takes back the segments that Python has let go of. */
  free(released: readonly number[]): void {
    for (const segment of released) if (this.segments) freeSegment(this.segments, segment);
  }

  async seek(to: number | Checkpoint): Promise<Reply> {
    await this.loader.seek(to);
    return { header: this.progress() };
  }

  /** Python reads ahead, so each batch carries the checkpoint that holds once its loop has it. */
  async read(): Promise<Reply> {
    const batch = await this.nextBatch();
    const { shared, unfinished, imageIds, annotationIds, format, epoch, step } = batch;
    const payload: ArrayBufferView[] = [];
    const tensors = Object.entries(tensorsOf(batch)).map(([name, { type, dims, data }]) => {
      const start = shared && Object.hasOwn(shared.starts, name) ? shared.starts[name] : undefined;
      if (start === undefined) payload.push(data);
      return { name, type, dims, start };
    });
    const about = { imageIds, annotationIds, format, epoch, step, unfinished, extra: Object.keys(batch.extra) };
    return {
      header: { ...about, tensors, segment: shared?.segment, nextEpoch: this.loader.epoch, ...this.progress() },
      payload,
      afterSending: () => batch.release(),
    };
  }

  close(): Promise<void> {
    return this.loader.close();
  }

  private progress(): object {
    return { checkpoint: this.loader.checkpoint(), stats: this.loader.stats() };
  }

  private async nextBatch(): Promise<LoadedBatch & SharedBatch & CompactBatch> {
    const { loader } = this;
    const lastEpoch = loader.epoch + 1;
    // Evaluation gives no batch for skipped files. If it skips all, endless epochs would make this read endless too.
    const watch = setInterval(() => loader.epoch > lastEpoch && void loader.close(), 200);
    const batch = await loader.read().finally(() => clearInterval(watch));
    if (batch) return batch;
    throw new MasklineError('NO_USABLE_SAMPLE', 'every image of this rank was skipped as bad', { stage: 'loader' });
  }
}
