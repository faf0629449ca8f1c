import { constants } from 'node:os';

const SIGNALS = ['SIGINT', 'SIGTERM'] as const;

export class Interrupted extends Error {
  /** What a shell reports for a process that the signal ended. */
  readonly status: number;

  constructor(signal: NodeJS.Signals) {
    super(`stopped by ${signal}`);
    this.status = 128 + constants.signals[signal];
  }
}

/** From now on, Ctrl-C and SIGTERM abort the returned signal instead of ending the process. */
export function catchInterrupts(): AbortSignal {
  const controller = new AbortController();
  for (const signal of SIGNALS) {
    // Not `once`: terminals and npm can each deliver the same Ctrl-C.
    process.on(signal, () => controller.abort(new Interrupted(signal)));
  }
  return controller.signal;
}
