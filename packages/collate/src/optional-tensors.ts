// Tensors that each come with the option of their name. To add one, give it an entry here, an option that is off by
// default, and a field in `BatchData` and in Python's.
import { type Allocate, type BatchData, type BatchFormat, createTally, type Sample } from '@maskline/core';
import type { Runs } from '@maskline/masks';
import { maskSize } from './format.js';
import { instanceMap } from './instance-map.js';
import { maskTensors } from './mask-tensors.js';

export type OptionalName = 'instanceMap';

type Choice = Readonly<Record<OptionalName, boolean>>;

interface Materials {
  readonly samples: readonly Sample[];
  readonly format: BatchFormat;
  readonly allocate: Allocate;
  /** Each image's masks over the canvas, at the mask stride. They are worked out once, when first asked for. */
  readonly masks: () => readonly (readonly Runs[])[];
}

interface OptionalTensor<Name extends OptionalName> {
  bytes(samples: readonly Sample[], format: BatchFormat): number;
  make(materials: Materials): BatchData[Name];
}

function mapBytes(samples: readonly Sample[], format: BatchFormat): number {
  const { width, height } = maskSize(format);
  return 4 * samples.length * width * height;
}

const TENSORS: { readonly [Name in OptionalName]: OptionalTensor<Name> } = {
  instanceMap: {
    bytes: mapBytes,
    make: ({ masks, format, allocate }) => instanceMap(masks(), maskSize(format), allocate),
  },
};

export const OPTIONAL_NAMES = Object.keys(TENSORS) as OptionalName[];

const chosen = (choice: Choice): OptionalName[] => OPTIONAL_NAMES.filter((name) => choice[name]);

export function optionalBytes(samples: readonly Sample[], format: BatchFormat, choice: Choice): number {
  return chosen(choice).reduce((sum, name) => sum + TENSORS[name].bytes(samples, format), 0);
}

function masksByImage(samples: readonly Sample[], format: BatchFormat, allocate: Allocate): Runs[][] {
  const size = maskSize(format);
  return samples.map((sample) => {
    const { maskRuns, maskOffsets } = maskTensors([sample], format, 'rle', allocate) as Required<BatchData>;
    const offsets = maskOffsets.data;
    return sample.instances.map((_, index) => ({
      ...size,
      counts: maskRuns.data.subarray(offsets[index], offsets[index + 1]),
    }));
  });
}

const unheard = (sample: Sample): Sample => ({ ...sample, context: { ...sample.context, tally: createTally() } });

export function optionalTensors(
  samples: readonly Sample[],
  format: BatchFormat,
  settings: Choice & { readonly masks: string },
  allocate: Allocate,
): Pick<BatchData, OptionalName> {
  let masks: Runs[][] | undefined;
  // Where the batch has masks too, those have already warned of any that are missing.
  const sources = (): readonly Sample[] => (settings.masks === 'none' ? samples : samples.map(unheard));
  const materials = { samples, format, allocate, masks: () => (masks ??= masksByImage(sources(), format, allocate)) };
  return Object.fromEntries(chosen(settings).map((name) => [name, TENSORS[name].make(materials)]));
}
