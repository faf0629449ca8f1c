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

let closedPort: MessagePort | undefined;

/** Frees an ArrayBuffer's memory now, where the garbage collector would do it late. Shared memory cannot be freed. */
export function freeBuffer(buffer: ArrayBufferLike): void {
  if (!(buffer instanceof ArrayBuffer) || buffer.byteLength === 0) return;
  // Node 20 has no `buffer.transfer(0)`. A message to a closed port is dropped, with what it carries.
  if (!closedPort) (closedPort = new MessageChannel().port1).close();
  closedPort.postMessage(undefined, [buffer]);
}
