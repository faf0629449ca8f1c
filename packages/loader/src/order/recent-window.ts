/**
 * A `recent` partner is one of so many images before its slot. It decides batches, so it may never change, nor depend
 * on workers or memory.
 */
export const recentWindow = (batchSize: number): number => Math.min(4 * batchSize, 128);
