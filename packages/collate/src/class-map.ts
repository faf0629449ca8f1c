import { type Allocate, type BatchFormat, fillMask, type Sample, scaling, type Tensor } from '@maskline/core';
import { imageRuns } from '@maskline/core/engine';
import { fillBox, paintValues, type Runs, runsArea, warpRuns } from '@maskline/masks';
import type { BatchMasks } from './batch-masks.js';
import { maskSize } from './format.js';
import { labelOf } from './label-tensors.js';

interface Materials {
  /** Without their void. */
  readonly samples: readonly Sample[];
  readonly voids: readonly Sample['instances'][];
  readonly masks: BatchMasks;
  readonly format: BatchFormat;
  readonly allocate: Allocate;
}

/** Of two segments the smaller wins, or at the same area the later. Crowds and void win over all. */
export function classMap({ samples, voids, masks, format, allocate }: Materials, ignoreLabel: number): Tensor<'int32'> {
  const { labels, maskStride } = format;
  const size = maskSize(format);
  const cells = size.width * size.height;
  const bytes = allocate('classMap', 4 * samples.length * cells, false);
  const data = new Int32Array(bytes.buffer, bytes.byteOffset, samples.length * cells).fill(ignoreLabel);
  const filled = masks.unstrided();
  samples.forEach((sample, image) => {
    const map = data.subarray(image * cells, (image + 1) * cells);
    // Unlike an instance's mask, a segment that falls between the sampled pixels keeps none.
    const paint = (runs: Runs, value: number): void =>
      paintValues(maskStride === 1 ? runs : warpRuns(runs, scaling(1 / maskStride), size), map, size.width, value);
    if (labels === 'from-one') paint(imageRuns(sample), 0);
    const largestFirst = filled[image]
      .map((runs, index) => ({ runs, instance: sample.instances[index], area: runsArea(runs) }))
      .sort((a, b) => Number(a.instance.crowd) - Number(b.instance.crowd) || b.area - a.area);
    for (const { runs, instance } of largestFirst) {
      paint(runs, instance.crowd ? ignoreLabel : labelOf(instance, labels, sample));
    }
    for (const { mask, box } of voids[image]) paint(mask ? fillMask(mask, sample) : fillBox(box, sample), ignoreLabel);
  });
  return { type: 'int32', data, dims: [samples.length, size.height, size.width] };
}
