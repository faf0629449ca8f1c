import { fillMask, scaling, stringifyJson, warn } from '@maskline/core';
import type { BatchFormat, Instance, Sample, Size } from '@maskline/core';
import { fillBox, type Runs, warpRuns } from '@maskline/masks';
import { maskSize } from './format.js';

type ByImage = readonly (readonly Runs[])[];

export interface BatchMasks {
  /** Each image's masks at the mask stride. At a stride of 1 they have their image's size, not yet the canvas's. */
  (): ByImage;
  unstrided(): ByImage;
}

const isEmpty = (runs: Runs): boolean => runs.counts.length < 2;

function onePixel(x: number, y: number, size: Size): Runs {
  const [left, top] = [Math.floor(x), Math.floor(y)];
  return fillBox([left, top, left + 1, top + 1], size);
}

function filledBox({ box, id }: Instance, sample: Sample): Runs {
  const { file } = sample.source;
  const message = `annotation ${stringifyJson(id)} of ${file} has no mask, so its box was filled`;
  warn(sample.context.tally, 'MASK_FROM_BOX', message);
  const runs = fillBox(box, sample);
  return isEmpty(runs) ? onePixel((box[0] + box[2]) / 2, (box[1] + box[3]) / 2, sample) : runs;
}

/** A mask that falls between the sampled pixels keeps one, so that a stride changes neither boxes nor labels. */
function strided(runs: Runs, stride: number, size: Size): Runs {
  const shrunk = warpRuns(runs, scaling(1 / stride), size);
  if (!isEmpty(shrunk)) return shrunk;
  const first = runs.counts[0];
  return onePixel(Math.floor(first / runs.height) / stride, (first % runs.height) / stride, size);
}

/** They are worked out once, when a tensor first asks for them. */
export function batchMasks(samples: readonly Sample[], format: BatchFormat): BatchMasks {
  const [size, stride] = [maskSize(format), format.maskStride];
  const ofImage = (sample: Sample): Runs[] =>
    sample.instances.map((instance) => (instance.mask ? fillMask(instance.mask, sample) : filledBox(instance, sample)));
  let filled: ByImage | undefined;
  let shrunk: ByImage | undefined;
  const unstrided = (): ByImage => (filled ??= samples.map(ofImage));
  const atStride = (): ByImage =>
    stride === 1 ? unstrided() : (shrunk ??= unstrided().map((all) => all.map((runs) => strided(runs, stride, size))));
  return Object.assign(atStride, { unstrided });
}
