import { retrySystemFaults } from '@maskline/core/engine';

/** Gives a fault that a library or the engine reports in words the code that the system would have given it. */
export function codedFault(code: 'ENOMEM' | 'EMFILE', cause: unknown): Error {
  return Object.assign(new Error(firstLineOf(cause), { cause }), { code });
}

export const firstLineOf = (error: unknown): string =>
  error instanceof Error ? error.message.trim().split('\n')[0] : String(error);

/** For an ArrayBuffer, and for WebAssembly's memory. */
const NO_MEMORY = /allocation failed|out of memory|unable to grow|could not allocate/i;

export const isFailedAllocation = (error: unknown): boolean =>
  error instanceof RangeError && NO_MEMORY.test(error.message);

/** Runs work again after a fault of the system or a failed allocation. One that lasts is a `SYSTEM_FAULT`. */
export function retrying<T>(work: () => T | Promise<T>): Promise<T> {
  return retrySystemFaults(async () => {
    try {
      return await work();
    } catch (error) {
      throw isFailedAllocation(error) ? codedFault('ENOMEM', error) : error;
    }
  });
}
