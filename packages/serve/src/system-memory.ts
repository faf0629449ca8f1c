/** The Linux calls behind shared memory, for which Node has no API. */
export interface SystemMemory {
  /** The address of a shared mapping of part of a file, or `undefined` if the system refuses. */
  map(descriptor: number, offset: number, length: number): bigint | undefined;
  /** Gives part of a file real pages. Touching one that the file system cannot supply would be a SIGBUS. */
  reserve(descriptor: number, offset: number, length: number): boolean;
  /** Maps many pages in one call, which is cheaper than a fault for each. Kernels before 5.14 ignore it. */
  populate(address: bigint, length: number): void;
  view(address: bigint, length: number): ArrayBuffer;
}

const PROT_READ_WRITE = 3;
const MAP_SHARED = 1;
const MAP_FAILED = -1n;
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
    view: (address, length) => koffi.view(address, length),
  };
}
