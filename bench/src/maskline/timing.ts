// bench/peers/timing.py times the peers in the same way.

const WARM_UP_SECONDS = 2;

/** Runs `step`, which gives how many items it made, in whole rounds after a warm-up. Gives items a second. */
export async function rateOf(step: () => number | Promise<number>, seconds: number, round = 1): Promise<number> {
  const run = async (atLeast: number, steps: number): Promise<number> => {
    const started = performance.now();
    const elapsed = (): number => (performance.now() - started) / 1000;
    let items = 0;
    do {
      for (let i = 0; i < steps; i++) items += await step();
    } while (elapsed() < atLeast);
    return items / elapsed();
  };
  await run(WARM_UP_SECONDS, Math.min(round, 4));
  return run(seconds, round);
}

/** Reads a byte of each page, so that memory which is not really there yet is paid for. */
export function touch({ buffer, byteOffset, byteLength }: ArrayBufferView): number {
  const bytes = new Uint8Array(buffer, byteOffset, byteLength);
  let sum = 0;
  for (let at = 0; at < byteLength; at += 4096) sum += bytes[at];
  return sum;
}
