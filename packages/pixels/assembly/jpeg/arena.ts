// One image's buffers, taken one after another and all given up together.

/** On both sides of each buffer. Vectors run over the ends, and damaged data is noticed only after a whole MCU. */
const MARGIN = 2048;

let used: usize = 0;

export function resetArena(): void {
  used = __heap_base + MARGIN;
}

export function reserve(bytes: usize): usize {
  const address = (used + 63) & ~63;
  used = address + bytes + MARGIN;
  const missingPages = <i32>(used >> 16) + 1 - memory.size();
  if (missingPages > 0 && memory.grow(missingPages) < 0) unreachable();
  return address;
}
