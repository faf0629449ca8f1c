import type { SystemMemory } from '@maskline/loader/engine';

const PROT_READ_WRITE = 3;
const MAP_SHARED = 1;
const MAP_FAILED = -1n;
const MADV_REMOVE = 9;
const MADV_POPULATE_WRITE = 23;

/** Rejects where koffi, an optional dependency, is not installed. */
export async function loadSystemMemory(): Promise<SystemMemory> {
  const { default: koffi } = await import('koffi');
  const libc = koffi.load(null);
  const mmap = libc.func('intptr_t mmap(intptr_t, size_t, int, int, int, int64_t)');
  const fallocate = libc.func('int posix_fallocate(int, int64_t, int64_t)');
  const madvise = libc.func('int madvise(intptr_t, size_t, int)');
  return {
    map(descriptor, offset, length) {
      const address = BigInt(mmap(0, length, PROT_READ_WRITE, MAP_SHARED, descriptor, offset) as number | bigint);
      return address === MAP_FAILED ? undefined : address;
    },
    reserve: (descriptor, offset, length) => fallocate(descriptor, offset, length) === 0,
    populate: (address, length) => void madvise(address, length, MADV_POPULATE_WRITE),
    remove: (address, length) => madvise(address, length, MADV_REMOVE) === 0,
    view: (address, length) => koffi.view(address, length),
  };
}
