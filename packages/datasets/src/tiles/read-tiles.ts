// Reads the tiles of a dataset, on any thread.
import type { Dataset, ImageSummary, Sample } from '@maskline/core';
import { isVoid } from '@maskline/core/plugin';
import { lazySummary } from '../lazy-summary.js';
import { CutImage, Grid } from './cut-image.js';
import type { Tiling } from './options.js';

export interface TileLayout extends Tiling {
  readonly kind: 'tiles';
  /** By image: the position of its first tile. There is one more, for the end. */
  readonly starts: Int32Array;
}

interface KnownImage {
  readonly summary: ImageSummary;
  readonly grid: Grid;
  cut?: CutImage | Promise<CutImage>;
}

/** Tiles of a known image have one picture object, and so share its decode. */
const MOST_KNOWN_IMAGES = 32;

export function imageOfTile({ starts }: TileLayout, position: number): number {
  let [first, last] = [0, starts.length - 2];
  while (first < last) {
    const middle = (first + last + 1) >> 1;
    if (starts[middle] <= position) first = middle;
    else last = middle - 1;
  }
  return first;
}

export class TileReader {
  /** The least recently used first. */
  private readonly known = new Map<number, KnownImage>();

  constructor(
    private readonly images: Pick<Dataset, 'get' | 'summary'>,
    private readonly layout: TileLayout,
  ) {}

  get(image: number, position: number): Sample | Promise<Sample> {
    const [cut, tile] = [this.cut(image), position - this.layout.starts[image]];
    return 'then' in cut ? cut.then((ready) => ready.sampleOf(tile)) : cut.sampleOf(tile);
  }

  summary(image: number, position: number): ImageSummary {
    const { width, height, keepEmpty, pool, starts } = this.layout;
    const { summary, grid } = this.recall(image);
    const { imageId, file } = summary;
    const number = position - starts[image];
    const imageSize = { width: summary.width, height: summary.height };
    const tile = { window: grid.windowOf(number), imageSize, keepEmpty, pool };
    return lazySummary({ imageId, file, width, height, tile }, () => this.labels(image, number) ?? summary.labels);
  }

  /** Undefined where the instances must be waited for, or are bad. Reading the tile reports that. */
  private labels(image: number, tile: number): number[] | undefined {
    try {
      const cut = this.cut(image);
      return 'then' in cut ? undefined : cut.instancesOn(tile).flatMap((each) => (isVoid(each) ? [] : each.label));
    } catch {
      return undefined;
    }
  }

  private cut(image: number): CutImage | Promise<CutImage> {
    const known = this.recall(image);
    if (known.cut) return known.cut;
    const got = this.images.get(image);
    const cutUp = (whole: Sample): CutImage => new CutImage(whole, known.grid, this.layout);
    if (!('then' in got)) return (known.cut = cutUp(got));
    // It stays a promise, so that a summary does not depend on what was read before it.
    const pending = got.then(cutUp);
    pending.then(undefined, () => (known.cut = undefined));
    return (known.cut = pending);
  }

  private recall(image: number): KnownImage {
    const { known } = this;
    let found = known.get(image);
    if (!found) {
      const summary = this.images.summary!(image);
      found = { summary, grid: new Grid(summary, this.layout) };
    }
    known.delete(image);
    known.set(image, found);
    if (known.size > MOST_KNOWN_IMAGES) known.delete(known.keys().next().value!);
    return found;
  }
}
