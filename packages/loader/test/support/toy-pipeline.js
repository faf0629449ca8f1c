import { setTimeout as sleep } from 'node:timers/promises';
import { threadId } from 'node:worker_threads';
import { definePipeline, drawPartner, MasklineError, transform } from '@maskline/core';
import { filter, pipe } from 'rxjs';

const MARK = 0xa5;

/** Decodes nothing. `extra.draws` holds each sample's random draw; `extra.notes` the thread and whether memory was new. */
export function toyCollator(options = {}) {
  const { bytes = 16, broken = [], groupByAspect = false } = options;
  const constant = { type: 'int32', data: Int32Array.of(7), dims: [1] };
  const int32 = (values) => ({ type: 'int32', data: Int32Array.from(values), dims: [values.length] });
  return {
    options: { bytes, groupByAspect },
    groupByAspect,
    with: (overrides) => toyCollator({ ...options, ...overrides }),
    async prepare(sample) {
      if (broken.includes(sample.source.imageId)) throw new MasklineError('BAD_IMAGE', 'cut off');
      return sample;
    },
    async assemble(samples, allocate) {
      const data = allocate('images', bytes, false);
      const fresh = data[0] !== MARK;
      data.fill(samples[0].source.imageId)[0] = MARK;
      samples[0].context.tally.milliseconds.render = 1;
      const draws = int32(samples.map(({ fields }) => fields?.draw ?? 0));
      return {
        images: { type: 'uint8', data, dims: [bytes] },
        slots: int32(samples.map(({ context }) => context.slot)),
        extra: { draws, constant, notes: int32([threadId, Number(fresh)]) },
        imageIds: samples.map(({ source }) => source.imageId),
        annotationIds: samples.flatMap(({ instances }) => instances.map(({ id }) => id)),
      };
    },
  };
}

const never = () => new Promise(() => {});
const spin = () => {
  for (;;);
};
const fail = () => {
  throw new TypeError('a bug');
};
const faults = {
  throw: fail,
  exit: () => process.exit(3),
  hang: never,
  spin,
  spinLater: () => sleep(1).then(spin),
  throwLater: () => (setTimeout(fail, 1), never()),
  rejectLater: () => (void sleep(1).then(fail), never()),
};

export default definePipeline(({ fault, at, delays = {}, delay, dropEmpty, views, partner }) => ({
  transforms: pipe(
    transform('toy', async (sample, random) => {
      const { imageId } = sample.source;
      if (imageId === at) await faults[fault]();
      if (delays[imageId] ?? delay) await sleep(delays[imageId] ?? delay);
      const draw = partner ? (await drawPartner(sample, random)).source.imageId : random.integer(0, 1e9);
      const drawn = { ...sample, fields: { draw } };
      return views ? Array.from({ length: views }, () => drawn) : drawn;
    }),
    filter(({ instances }) => !dropEmpty || instances.length > 0),
  ),
  collate: toyCollator(),
}));
