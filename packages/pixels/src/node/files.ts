import { closeSync, constants, fstatSync, open, read, readFile } from 'node:fs';
import { promisify } from 'node:util';
import { MasklineError } from '@maskline/core';
import { isSystemFault } from '@maskline/core/engine';
import type { OpenFile } from '../platform.js';
import { isFailedAllocation } from '../system-faults.js';
import { describePipe } from './pipes.js';

// The callback forms cost less for each file than those in fs/promises.
const [openPath, readPart, readWhole] = [promisify(open), promisify(read), promisify(readFile)];

/** Node refuses a longer file, and says why. */
const MAX_FILE_BYTES = 2 ** 31 - 1;

/** What lies in the file or its name. Any other refusal may pass, so skipping for it would not repeat. */
const FILE_FAULTS =
  /^(EACCES|EPERM|EISDIR|ELOOP|ENAMETOOLONG|EILSEQ|ENXIO|EINVAL|ERR_FS_FILE_TOO_LARGE|ERR_INVALID_ARG_VALUE)$/;

/** Otherwise opening a pipe waits for its writer. It changes nothing for a file. */
const WITHOUT_WAITING = constants.O_RDONLY | (constants.O_NONBLOCK ?? 0);

/** Only opening and reading wait for the disk, so only they are worth a trip to the thread pool. */
export async function openFile(path: string, inBackground = false): Promise<OpenFile> {
  let descriptor: number | undefined;
  try {
    const stats = fstatSync((descriptor = await openPath(path, WITHOUT_WAITING)));
    return stats.isFIFO() ? describePipe(descriptor, inBackground) : describeFile(descriptor, stats.size);
  } catch (error) {
    if (descriptor !== undefined) closeSync(descriptor);
    return cannotRead(error as NodeJS.ErrnoException);
  }
}

function describeFile(descriptor: number, size: number): OpenFile {
  return {
    size: size > 0 && size <= MAX_FILE_BYTES ? size : undefined,
    read: (into, from) => readInto(into, descriptor, from).catch(cannotRead),
    readAll: () => readWhole(descriptor).catch(cannotRead),
    close: () => closeSync(descriptor),
  };
}

async function readInto(bytes: Uint8Array, descriptor: number, from?: number): Promise<number> {
  let length = 0;
  while (length < bytes.length) {
    const position = from === undefined ? null : from + length;
    const { bytesRead } = await readPart(descriptor, bytes, length, bytes.length - length, position);
    if (bytesRead === 0) break;
    length += bytesRead;
  }
  return length;
}

function cannotRead(cause: NodeJS.ErrnoException): never {
  if (isSystemFault(cause) || isFailedAllocation(cause)) throw cause;
  if (cause.code === 'ENOENT' || cause.code === 'ENOTDIR') {
    throw new MasklineError('MISSING_IMAGE', 'the image file does not exist; check the images folder', { cause });
  }
  const kind = FILE_FAULTS.test(cause.code ?? '') ? 'data' : 'run';
  throw new MasklineError('UNREADABLE_IMAGE', `the image file cannot be read (${cause.message})`, { cause, kind });
}
