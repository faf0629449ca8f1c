import type { RawPicture } from '@maskline/core';

/** As `Filters.median`. A histogram slides along each row, and the median moves only as far as it must. */
export function median({ width, height, data }: RawPicture, size: number): Uint8Array {
  const filtered = new Uint8Array(width * height * 3);
  const [reach, rank] = [size >> 1, (size * size) >> 1];
  const counts = new Int32Array(256);
  const within = (index: number, length: number): number => Math.min(Math.max(index, 0), length - 1);
  for (let y = 0; y < height; y++) {
    const rows = Array.from({ length: size }, (_, row) => within(y + row - reach, height) * width * 3);
    for (let channel = 0; channel < 3; channel++) {
      let [level, below] = [0, 0];
      const count = (x: number, change: 1 | -1): void => {
        const offset = within(x, width) * 3 + channel;
        for (const row of rows) {
          counts[data[row + offset]] += change;
          if (data[row + offset] < level) below += change;
        }
      };
      counts.fill(0);
      for (let x = -reach; x < reach; x++) count(x, 1);
      for (let x = 0; x < width; x++) {
        count(x + reach, 1);
        while (below > rank) below -= counts[--level];
        while (below + counts[level] <= rank) below += counts[level++];
        filtered[(y * width + x) * 3 + channel] = level;
        count(x - reach, -1);
      }
    }
  }
  return filtered;
}
