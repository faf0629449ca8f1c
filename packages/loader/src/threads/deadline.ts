const LONGEST_TICK = 500;

/**
 * Waits for work, unless `stop` aborts or the time runs out. Keeps the process alive meanwhile.
 * Time is counted in ticks, so a process that was suspended or blocked does not wake up to a timeout.
 */
export function waitFor<T>(
  work: Promise<T>,
  milliseconds: number,
  stop: AbortSignal,
  overdue: () => Error,
): Promise<T> {
  const tick = Math.min(milliseconds / 4, LONGEST_TICK);
  let waited = 0;
  let timer: NodeJS.Timeout;
  let onStop: () => void;
  // Not Promise.race with a lasting promise, which would keep every result alive.
  return new Promise<T>((resolve, reject) => {
    onStop = () => reject(stop.reason as Error);
    timer = setInterval(() => {
      if ((waited += tick) >= milliseconds) reject(overdue());
    }, tick);
    stop.addEventListener('abort', onStop);
    if (stop.aborted) onStop();
    work.then(resolve, reject);
  }).finally(() => {
    clearInterval(timer);
    stop.removeEventListener('abort', onStop);
  });
}
