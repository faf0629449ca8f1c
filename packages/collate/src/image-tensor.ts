import type { Allocate, BatchData, BatchFormat, Sample, Size } from '@maskline/core';
import { createDecodeCache, type DecodeCache, decodeSample, type DecodeSampleOptions } from '@maskline/pixels';
import { type RenderForm, renderInto } from '@maskline/pixels';
import { batchFormat, imageType } from './format.js';
import type { Settings } from './options.js';

function formOf(format: BatchFormat, settings: Settings): RenderForm {
  const { layout, normalization, normalized } = format;
  const { mean, std } = (normalized && normalization) || {};
  return { type: imageType(format, settings), layout, order: normalization?.order, mean, std };
}

function expectedForm(sample: Sample, settings: Settings): RenderForm | undefined {
  try {
    return formOf(batchFormat([sample], settings), settings);
  } catch {
    // Its batch will be refused for the same reason.
    return undefined;
  }
}

function blankImages(
  count: number,
  { width, height }: Size,
  { type, layout }: RenderForm,
  allocate: Allocate,
): BatchData['images'] {
  const total = 3 * count * width * height;
  const bytes = allocate('images', type === 'float32' ? 4 * total : total, false);
  const dims = layout === 'chw' ? [count, 3, height, width] : [count, height, width, 3];
  return type === 'float32'
    ? { type, data: new Float32Array(bytes.buffer, bytes.byteOffset, total), dims }
    : { type, data: bytes, dims };
}

/** Takes a collator's samples from their files to a batch's images. */
export class ImageTensors {
  private readonly cache?: DecodeCache;
  private readonly doneWithPixels = new WeakMap<Sample['layers'], () => void>();

  constructor(private readonly settings: Settings) {
    if (settings.cacheBytes > 0) this.cache = createDecodeCache(settings.cacheBytes);
  }

  async prepare(sample: Sample): Promise<Sample> {
    // Pixels that are made ready live as long as this list, so it must not be one that a dataset keeps.
    const prepared = { ...sample, layers: [...sample.layers] };
    const options = this.decoding(sample, expectedForm(sample, this.settings));
    this.doneWithPixels.set(prepared.layers, await decodeSample(prepared, options));
    return prepared;
  }

  async assemble(samples: readonly Sample[], format: BatchFormat, allocate: Allocate): Promise<BatchData['images']> {
    const { width, height } = format.canvas;
    const form = formOf(format, this.settings);
    const { layout, order, mean, std } = form;
    const images = blankImages(samples.length, format.canvas, form, allocate);
    const values = 3 * width * height;
    for (const [index, sample] of samples.entries()) {
      const data = images.data.subarray(index * values, (index + 1) * values);
      await renderInto(sample, { data, width, height, layout, order, mean, std }, this.decoding(sample));
      this.doneWithPixels.get(sample.layers)?.();
    }
    return images;
  }

  /** A loader's cache, which all its threads share, stands in for the collator's own. */
  private decoding({ context }: Sample, form?: RenderForm): DecodeSampleOptions {
    return {
      reducedDecode: this.settings.reducedDecode,
      cache: context.pictures?.cache ? undefined : this.cache,
      form,
    };
  }
}
