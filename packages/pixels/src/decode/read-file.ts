import { readFile } from 'node:fs';
import { open } from 'node:fs/promises';
import { promisify } from 'node:util';
import { MasklineError } from '@maskline/core';

// The callback form costs less for each file than the one in fs/promises.
const readWhole = promisify(readFile);

const viewOf = (bytes: Uint8Array): Buffer => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);

/** Decoders get content, never a path, so libvips' cache cannot answer with a file that has since changed. */
export async function readContent(file: string | Uint8Array): Promise<Buffer> {
  return typeof file === 'string' ? readWhole(file).catch(cannotRead) : viewOf(file);
}

/** Up to `length` bytes from the start of a file. */
export async function readStart(path: string, length: number): Promise<Buffer> {
  const handle = await open(path).catch(cannotRead);
  try {
    const { buffer, bytesRead } = await handle.read(Buffer.allocUnsafe(length), 0, length, 0).catch(cannotRead);
    return buffer.subarray(0, bytesRead);
  } finally {
    await handle.close();
  }
}

function cannotRead(cause: NodeJS.ErrnoException): never {
  if (cause.code === 'ENOENT' || cause.code === 'ENOTDIR') {
    throw new MasklineError('MISSING_IMAGE', 'the image file does not exist; check the images folder', { cause });
  }
  throw new MasklineError('UNREADABLE_IMAGE', `the image file cannot be read (${cause.message})`, { cause });
}
