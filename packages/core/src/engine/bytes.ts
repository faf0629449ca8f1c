interface NodeBuffers {
  from(buffer: ArrayBufferLike, offset: number, length: number): { fill(value: unknown): unknown };
}

// A typed array goes through shared memory byte by byte. Node's Buffer, given anything but a number, calls memset.
const nodeBuffers = (globalThis as { Buffer?: NodeBuffers }).Buffer;

/** Zeroes bytes, as fast in shared memory as in any other. */
export function clearBytes(bytes: Uint8Array): void {
  if (nodeBuffers) nodeBuffers.from(bytes.buffer, bytes.byteOffset, bytes.length).fill(false);
  else bytes.fill(0);
}

/** For messages. */
export const describeBytes = (bytes: number): string => `${Number((bytes / 2 ** 20).toPrecision(4))} MiB`;
