import { type Category, type Dataset, fillMask, MasklineError, type Sample } from '@maskline/core';
import { infoOf } from '@maskline/core/engine';
import { rotatedBoxOf, withoutVoid } from '@maskline/core/plugin';
import { toBitmap } from '@maskline/masks';
import { render } from '@maskline/pixels';
import { aboutDataset, type OpenPath, type Step, takeStep } from './described-dataset.js';
import { type ScoreRequest, scoreResults } from './score-results.js';
import { readSentBatch, type SentBatch } from './sent-batch.js';
import type { DrawRequest, Reply, Resolvers } from './session.js';

/** Python gives each dataset a key. `forget` has the keys of those that it has let go of. */
export type InspectRequest = { readonly key: number; readonly forget: readonly number[] } & (
  | { readonly ask: 'hold'; readonly step: Step; readonly parts: readonly number[] }
  | { readonly ask: 'counts' }
  | ({ readonly ask: 'evaluate' } & ScoreRequest)
  | { readonly ask: 'record' | 'image' | 'masks'; readonly index: number }
  | { readonly ask: 'show'; readonly index: number; readonly look: DrawRequest['look'] }
  | ({
      readonly ask: 'showBatch';
      readonly categories: readonly Category[];
      readonly look: DrawRequest['look'];
    } & SentBatch)
);

/** Answers Python's questions about datasets, and holds them open in between. */
export class Inspector {
  private readonly held = new Map<number, Dataset>();

  constructor(
    private readonly openPath: OpenPath,
    private readonly draw: Resolvers['draw'],
  ) {}

  async answer(request: InspectRequest, payload: Uint8Array): Promise<Reply> {
    const { held } = this;
    for (const key of request.forget) held.delete(key);
    if (request.ask === 'hold') {
      const parts = request.parts.map((key) => held.get(key)!);
      const dataset = await takeStep(request.step, parts, this.openPath);
      held.set(request.key, dataset);
      return { header: aboutDataset(dataset) };
    }
    if (request.ask === 'showBatch') return this.picture({ ...request, subject: readSentBatch(request, payload) });
    const dataset = held.get(request.key)!;
    if (request.ask === 'counts') return { header: infoOf(dataset)!.classCounts() };
    if (request.ask === 'evaluate') return { header: await scoreResults(dataset, request) };
    const sample = withoutVoid(await dataset.get(request.index));
    if (request.ask === 'record') return { header: recordOf(sample) };
    if (request.ask === 'show') return this.picture({ ...request, subject: sample, categories: dataset.categories });
    const { width, height, instances } = sample;
    if (request.ask === 'image') return bytesReply([height, width, 3], [(await render(sample)).data]);
    const bitmaps = instances.map(({ mask }) =>
      mask ? toBitmap(fillMask(mask, sample)) : new Uint8Array(width * height),
    );
    return bytesReply([instances.length, height, width], bitmaps);
  }

  private async picture(request: DrawRequest): Promise<Reply> {
    if (!this.draw) throw new MasklineError('BAD_OPTION', 'this server was given no way to draw', { kind: 'usage' });
    const png = await this.draw(request);
    return bytesReply([png.length], [png]);
  }
}

function bytesReply(dims: readonly number[], payload: readonly Uint8Array[]): Reply {
  return { header: { tensors: [{ name: 'bytes', type: 'uint8', dims }] }, payload };
}

function recordOf({ source, width, height, instances, keypointCount, fields, fieldNames, federated }: Sample): object {
  const byName = (names: readonly string[] = [], valueOf: (name: string) => unknown): object =>
    Object.fromEntries(names.map((name) => [name, valueOf(name)]));
  const own = (values: Sample['fields'] = {}, name: string): unknown =>
    Object.hasOwn(values, name) ? (values[name] ?? null) : null;
  return {
    file: source.file,
    imageId: source.imageId,
    window: source.window,
    width,
    height,
    annotationIds: instances.map(({ id }) => id),
    boxes: instances.map(({ box }) => box),
    rotatedBoxes: instances.map(rotatedBoxOf),
    labels: instances.map(({ label }) => label),
    crowd: instances.map(({ crowd }) => crowd),
    stuff: instances.map(({ stuff = false }) => stuff),
    hasMask: instances.map(({ mask }) => mask !== undefined),
    keypointCount,
    keypoints: instances.map(({ keypoints = [] }) =>
      Array.from({ length: 3 * keypointCount }, (_, i) => keypoints[i] ?? 0),
    ),
    fields: byName(fieldNames?.fields, (name) => instances.map((each) => own(each.fields, name))),
    imageFields: byName(fieldNames?.imageFields, (name) => own(fields, name)),
    negativeLabels: federated?.negative.map(({ label }) => label),
    notExhaustiveLabels: federated?.notExhaustive.map(({ label }) => label),
  };
}
