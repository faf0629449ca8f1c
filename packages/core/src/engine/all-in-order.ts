/** As `Promise.all`, but waits for all, so that the error reported is the first in order and not the first in time. */
export async function allInOrder<T>(work: readonly Promise<T>[]): Promise<T[]> {
  return (await Promise.allSettled(work)).map((result) => {
    if (result.status === 'rejected') throw result.reason;
    return result.value;
  });
}
