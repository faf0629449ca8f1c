import type { ImageSummary } from '@maskline/core';

/** A summary that finds its labels when they are read. That may decode a map, and most callers want only the size. */
export function lazySummary(
  { imageId, file, width, height, tile }: Omit<ImageSummary, 'labels'>,
  findLabels: () => readonly number[],
): ImageSummary {
  let labels: readonly number[] | undefined;
  return {
    imageId,
    file,
    width,
    height,
    ...(tile && { tile }),
    get labels() {
      return (labels ??= findLabels());
    },
  };
}

export const isLazy = (summary: ImageSummary): boolean =>
  'get' in (Object.getOwnPropertyDescriptor(summary, 'labels') ?? {});
