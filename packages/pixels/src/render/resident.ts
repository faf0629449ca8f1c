import { heap, KEPT_BYTES } from './heap.js';

let previous: Uint8Array | undefined;
let resident: Uint8Array | undefined;

/**
 * Call before a render, with pixels that never change. Those that come twice in a row stay in the kernels' memory,
 * so that many crops of an image copy it once.
 */
export function noteUse(data: Uint8Array): void {
  if (data.length > KEPT_BYTES) return;
  if (data === previous && data !== resident) heap.bytes.set((resident = data), heap.kept);
  previous = data;
}

/** The address of these pixels in the kernels' memory, or 0. */
export const residentAt = (data: Uint8Array): number => (data === resident ? heap.kept : 0);
