import { MasklineError } from '@maskline/core';
import type { OpenFile } from '../platform.js';
import { firstLineOf } from '../system-faults.js';

/** In a browser, a path is a URL. */
export async function fetchFile(url: string): Promise<OpenFile> {
  const response = await fetch(url).catch(cannotFetch);
  if (response.status === 404) throw new MasklineError('MISSING_IMAGE', 'the server has no such image; check the URL');
  if (!response.ok) cannotFetch(`status ${response.status}`);
  const bytes = new Uint8Array(await response.arrayBuffer().catch(cannotFetch));
  return {
    size: bytes.length,
    read(into, from = 0) {
      const part = bytes.subarray(from, from + into.length);
      into.set(part);
      return Promise.resolve(part.length);
    },
    readAll: () => Promise.resolve(bytes),
    close: () => undefined,
  };
}

/** It may work the next time, so it is no fault of the data. */
function cannotFetch(cause: unknown): never {
  const reason = `the image cannot be fetched (${firstLineOf(cause)})`;
  throw new MasklineError('UNREADABLE_IMAGE', reason, { cause, kind: 'run' });
}
