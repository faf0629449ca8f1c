// Tensors that each come with the option of their name. To add one, give it an entry here, an option that is off by
// default, and a field in `BatchData` and in Python's.
import type { Allocate, BatchData, BatchFormat, Sample } from '@maskline/core';
import type { BatchMasks } from './batch-masks.js';
import { classMap } from './class-map.js';
import { maskSize } from './format.js';
import { instanceMap } from './instance-map.js';
import { OPTIONAL_NAMES, type Settings } from './options.js';
import { rotatedBoxes } from './rotated-boxes.js';

type OptionalName = (typeof OPTIONAL_NAMES)[number];

interface Materials {
  /** Without their void. */
  readonly samples: readonly Sample[];
  readonly voids: readonly Sample['instances'][];
  readonly format: BatchFormat;
  readonly allocate: Allocate;
  readonly masks: BatchMasks;
}

interface OptionalTensor<Name extends OptionalName> {
  bytes(samples: readonly Sample[], format: BatchFormat): number;
  make(materials: Materials, settings: Settings): BatchData[Name];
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
  classMap: { bytes: mapBytes, make: (materials, { ignoreLabel }) => classMap(materials, ignoreLabel) },
  // Like the other labels, they are too small to count.
  rotatedBoxes: {
    bytes: () => 0,
    make: ({ samples }, { trimRotatedBoxes }) => rotatedBoxes(samples, trimRotatedBoxes),
  },
};

const chosen = (settings: Settings): OptionalName[] => OPTIONAL_NAMES.filter((name) => settings[name]);

export function optionalBytes(samples: readonly Sample[], format: BatchFormat, settings: Settings): number {
  return chosen(settings).reduce((sum, name) => sum + TENSORS[name].bytes(samples, format), 0);
}

export function optionalTensors(materials: Materials, settings: Settings): Pick<BatchData, OptionalName> {
  return Object.fromEntries(chosen(settings).map((name) => [name, TENSORS[name].make(materials, settings)]));
}
