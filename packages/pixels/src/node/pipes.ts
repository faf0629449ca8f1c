import { Socket } from 'node:net';
import { buffer } from 'node:stream/consumers';
import type { OpenFile } from '../platform.js';

/**
 * Reads a named pipe through the event loop. A read in the thread pool that nobody answers could not be cancelled,
 * and would keep the process from ending, even through `process.exit`.
 */
export function describePipe(descriptor: number, inBackground: boolean): OpenFile {
  const socket = new Socket({ fd: descriptor, readable: true, writable: false });
  if (inBackground) socket.unref();
  const readAll = (): Promise<Uint8Array> => buffer(socket);
  return {
    size: undefined,
    readAll,
    async read(into) {
      const start = (await readAll()).subarray(0, into.length);
      into.set(start);
      return start.length;
    },
    close: () => void socket.destroy(),
  };
}
