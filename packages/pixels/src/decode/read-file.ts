import { closeSync, fstatSync, open, read, readFile } from 'node:fs';
import { promisify } from 'node:util';
import { MasklineError } from '@maskline/core';

// The callback forms cost less for each file than those in fs/promises.
const [openFile, readPart, readWhole] = [promisify(open), promisify(read), promisify(readFile)];

/** Files up to this size are read into reused memory, since V8 runs a full collection for every few fresh megabytes. */
const SPARE_BYTES = 2 ** 20;
const MOST_SPARES = 64;
const spares: Buffer[] = [];

const viewOf = (bytes: Uint8Array): Buffer => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);

/**
 * Gives a file's content to `use`, whose result must hold no view of it.
 * Decoders get content, never a path, so libvips' cache cannot answer with a file that has since changed.
 */
export async function withContent<T>(file: string | Uint8Array, use: (bytes: Buffer) => T | Promise<T>): Promise<T> {
  if (typeof file !== 'string') return use(viewOf(file));
  const spare = spares.pop() ?? Buffer.allocUnsafeSlow(SPARE_BYTES);
  try {
    const bytes = await withOpen(file, (descriptor) => {
      const { size } = fstatSync(descriptor);
      // A pipe has no size.
      return size > 0 && size <= SPARE_BYTES ? readInto(spare.subarray(0, size), descriptor) : readWhole(descriptor);
    });
    return await use(bytes);
  } finally {
    if (spares.length < MOST_SPARES) spares.push(spare);
  }
}

/** Up to `length` bytes from the start of a file. */
export function readStart(path: string, length: number): Promise<Buffer> {
  return withOpen(path, (descriptor) => readInto(Buffer.allocUnsafe(length), descriptor));
}

/** Only opening and reading wait for the disk, so only they are worth a trip to the thread pool. */
async function withOpen(path: string, readFrom: (descriptor: number) => Promise<Buffer>): Promise<Buffer> {
  let descriptor: number | undefined;
  try {
    return await readFrom((descriptor = await openFile(path, 'r')));
  } catch (error) {
    return cannotRead(error as NodeJS.ErrnoException);
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

/** Fills the buffer, or as much of it as the file has. */
async function readInto(buffer: Buffer, descriptor: number): Promise<Buffer> {
  let length = 0;
  while (length < buffer.length) {
    const { bytesRead } = await readPart(descriptor, buffer, length, buffer.length - length, null);
    if (bytesRead === 0) break;
    length += bytesRead;
  }
  return buffer.subarray(0, length);
}

function cannotRead(cause: NodeJS.ErrnoException): never {
  if (cause.code === 'ENOENT' || cause.code === 'ENOTDIR') {
    throw new MasklineError('MISSING_IMAGE', 'the image file does not exist; check the images folder', { cause });
  }
  throw new MasklineError('UNREADABLE_IMAGE', `the image file cannot be read (${cause.message})`, { cause });
}
