import { type Random, type SizeOption, transform, type Transform } from '@maskline/core';
import { expectInteger, makeViews, toSize, warn } from '@maskline/core/plugin';
import { type CutOptions, cutter, MAX_VIEWS } from './cutter.js';

export interface MultiCropOptions extends CutOptions {
  /** How many crops to make of each sample. */
  readonly count: number;
  readonly size: SizeOption;
}

/**
 * Emits crops at different random positions, which share one decode.
 * An image with fewer positions than `count` repeats them, with the warning `REPEATED_CROPS`.
 */
export function multiCrop(options: MultiCropOptions): Transform {
  const { count, size, ...shared } = { ...options };
  const cut = cutter('multiCrop', shared);
  expectInteger('multiCrop', 'count', count, 1, MAX_VIEWS);
  const { width, height } = toSize('multiCrop', 'size', size);

  return transform('multiCrop', (sample, random) => {
    const columns = Math.max(sample.width - width, 0) + 1;
    const rows = Math.max(sample.height - height, 0) + 1;
    const positions = drawDistinct(Math.min(count, columns * rows), columns * rows, random);
    if (positions.length < count) {
      const room = `${sample.width}x${sample.height} has room for ${positions.length} of ${count} different crops`;
      warn(sample.context.tally, 'REPEATED_CROPS', `${sample.source.file}: ${room}; enlarge it before multiCrop`);
    }
    const regions = Array.from({ length: count }, (_, view) => {
      const position = positions[view % positions.length];
      return { left: position % columns, top: Math.floor(position / columns), width, height };
    });
    return makeViews(sample, regions, cut);
  });
}

/** Different integers below `total`, by Floyd's method, which never retries. */
function drawDistinct(count: number, total: number, random: Random): number[] {
  const drawn = new Set<number>();
  for (let highest = total - count; highest < total; highest++) {
    const candidate = random.integer(0, highest);
    drawn.add(drawn.has(candidate) ? highest : candidate);
  }
  return random.shuffle(drawn);
}
