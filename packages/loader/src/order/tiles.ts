// The order of a tiled dataset. It keeps an image's tiles close together, so that one decode serves them all.
// It decides batches, so it may never change, nor depend on workers or memory.
import { type Dataset, MAX_PIXELS, type Random } from '@maskline/core';
import { summarizer } from './groups.js';

const POOL_PIXELS = 2 ** 26;
const MOST_POOLED_IMAGES = 256;

/** What an image that is read by region counts as. Its instances, which may be very many, are held all the same. */
const BY_REGION_PIXELS = POOL_PIXELS / 16;

export class TiledImages {
  /** By dataset index: the number of its image. A whole image has the same as its tiles. */
  private readonly imageOf: Int32Array;
  /** By image: the pixels of its decode. None for one that is only ever read by region. */
  private readonly pixels: number[] = [];
  /** The user's number of images in a pool. Where joined views differ, the largest. */
  private readonly pool?: number;
  private readonly summary;

  constructor(
    dataset: Dataset,
    private readonly evaluation: boolean,
  ) {
    const numbers = new Map<string, number>();
    this.summary = summarizer(dataset, 'tiles');
    this.imageOf = new Int32Array(dataset.length);
    for (let index = 0; index < dataset.length; index++) {
      const { imageId, file, width, height, tile } = this.summary(index);
      const key = `${imageId} ${file}`;
      if (!numbers.has(key)) {
        const pixels = tile ? tile.imageSize.width * tile.imageSize.height : width * height;
        numbers.set(key, this.pixels.push(pixels > MAX_PIXELS ? 0 : pixels) - 1);
      }
      this.imageOf[index] = numbers.get(key)!;
      if (tile?.pool) this.pool = Math.max(tile.pool, this.pool ?? 1);
    }
  }

  /** The most that one image holds, and one pool. Evaluation takes one image at a time. */
  get demand(): { readonly imageBytes: number; readonly poolBytes: number; readonly poolImages: number } {
    const sizes = Float64Array.from(this.pixels).sort().reverse();
    const poolImages = Math.min(this.evaluation ? 1 : (this.pool ?? MOST_POOLED_IMAGES), sizes.length);
    const most = sizes.subarray(0, poolImages).reduce((sum, pixels) => sum + pixels, 0);
    const largest = sizes[0] ?? 0;
    const pooled = this.pool ? most : Math.min(most, Math.max(POOL_PIXELS, largest));
    return { imageBytes: 3 * largest, poolBytes: 3 * pooled, poolImages };
  }

  /** How often each index comes in an epoch of training, on average, given any factors that it has already. */
  factors(given?: Float64Array): Float64Array {
    return Float64Array.from(this.imageOf, (_, index) => {
      const summary = this.summary(index);
      const keepEmpty = summary.tile?.keepEmpty ?? 1;
      return keepEmpty < 1 && summary.labels.length === 0 ? keepEmpty : (given?.[index] ?? 1);
    });
  }

  /** Shuffles the images, cuts them into pools, and shuffles the tiles within each pool. */
  shuffle(indices: readonly number[], random: Random): number[] {
    const pools: number[][][] = [];
    let pooled = 0;
    for (const tiles of random.shuffle(this.byImage(indices))) {
      const pixels = this.pixels[this.imageOf[tiles[0]]] || BY_REGION_PIXELS;
      const last = pools.at(-1);
      pooled += pixels;
      if (last && (this.pool ? last.length < this.pool : last.length < MOST_POOLED_IMAGES && pooled <= POOL_PIXELS)) {
        last.push(tiles);
      } else {
        pools.push([tiles]);
        pooled = pixels;
      }
    }
    return pools.flatMap((pool) => random.shuffle(pool.flat()));
  }

  /** Each rank's indices in evaluation. An image goes whole to the rank with the fewest, which alone decodes it. */
  deal(worldSize: number): number[][] {
    const ranks = Array.from({ length: worldSize }, (): number[] => []);
    for (const tiles of this.byImage(this.imageOf.keys())) {
      const fewest = ranks.reduce((least, rank) => (rank.length < least.length ? rank : least));
      for (const index of tiles) fewest.push(index);
    }
    return ranks;
  }

  private byImage(indices: Iterable<number>): number[][] {
    const lists = new Map<number, number[]>();
    for (const index of indices) {
      if (!lists.get(this.imageOf[index])?.push(index)) lists.set(this.imageOf[index], [index]);
    }
    return [...lists.values()];
  }
}
