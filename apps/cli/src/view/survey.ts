import { dirname, sep } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { boxArea, type Instance } from '@maskline/core';
import { withoutVoid } from '@maskline/core/plugin';
import type { OpenDataset } from '@maskline/datasets';
import { type About, type Layer, SIZE_BINS, sizeBin } from './protocol.js';

/** How long the survey keeps requests waiting. */
const SLICE_MILLISECONDS = 8;

const IMAGES_FOR_THE_LOOK = 24;

/** With more masks than this in an image, boxes would hide them. */
const CROWDED = 100;

export const sideOf = ({ box }: Instance): number => Math.sqrt(boxArea(box));

/** A bad image shows its error when it is looked at. */
function instancesIn(dataset: OpenDataset, image: number): readonly Instance[] {
  try {
    return withoutVoid(dataset.get(image)).instances;
  } catch {
    return [];
  }
}

/** Reads every image's labels between requests, so that the page need not wait for a large dataset. */
export class Surveyor {
  imagesRead = 0;
  readonly sizes: number[][];
  /** By label. */
  readonly imagesWith: number[][];

  constructor(private readonly dataset: OpenDataset) {
    this.sizes = dataset.categories.map(() => SIZE_BINS.map(() => 0));
    this.imagesWith = dataset.categories.map(() => []);
  }

  async run(signal: AbortSignal): Promise<void> {
    while (this.imagesRead < this.dataset.length && !signal.aborted) {
      const end = performance.now() + SLICE_MILLISECONDS;
      while (this.imagesRead < this.dataset.length && performance.now() < end) this.read(this.imagesRead++);
      await setImmediate();
    }
  }

  private read(image: number): void {
    for (const instance of instancesIn(this.dataset, image)) {
      this.sizes[instance.label][sizeBin(sideOf(instance))]++;
      const images = this.imagesWith[instance.label];
      if (images.at(-1) !== image) images.push(image);
    }
  }
}

/** Judged by some images from all over the dataset. */
export function firstLook(dataset: OpenDataset): About['look'] {
  const stride = Math.ceil(dataset.length / IMAGES_FOR_THE_LOOK);
  const images = Array.from({ length: Math.ceil(dataset.length / stride) }, (_, i) => instancesIn(dataset, i * stride));
  const all = images.flat();
  const crowded = all.filter(({ mask }) => mask).length > CROWDED * images.length;
  const outlined = all.length > 0 && all.every(({ corners, mask }) => corners || (crowded && mask));
  const byInstance = new Set(all.map(({ label }) => label)).size === 1;
  const hidden: Layer[] = outlined ? ['boxes'] : [];
  return { hidden: crowded ? [...hidden, 'names'] : hidden, byInstance };
}

/** Each image's file, from the folder that holds them all, and for a tile, its corner. */
export function imageNames(dataset: OpenDataset): string[] {
  const files = Array.from({ length: dataset.length }, (_, image) => dataset.summary(image).file);
  let start = `${dirname(files[0] ?? '')}${sep}`;
  for (const file of files) {
    while (!file.startsWith(start)) start = start.slice(0, start.slice(0, -1).lastIndexOf(sep) + 1);
  }
  return files.map((file, image) => {
    const window = dataset.hasTiles ? dataset.summary(image).tile?.window : undefined;
    return `${file.slice(start.length)}${window ? ` at ${window[0]}, ${window[1]}` : ''}`;
  });
}
