import { isObservable, Observable } from 'rxjs';
import { MasklineError } from './errors.js';
import { badOption } from './options.js';
import type { Transform } from './transform.js';

const NOT_A_LIST = 'pipe takes its steps one by one, as in pipe(a, b) or pipe(...list)';

const LACKS_BRACKETS = 'a step gives no stream; each needs its brackets, as in skipEmpty()';

const miswired = (reason: string, cause?: unknown): MasklineError =>
  new MasklineError('BAD_PIPELINE', reason, { stage: 'pipeline', kind: 'usage', cause });

/**
 * RxJS's `pipe` takes anything, and fails at the first sample with words of its own. So this joins the transforms
 * to a stream that never emits.
 */
export function checkWiring(transforms: Transform): void {
  // `pipe` gives a lone argument back as it is.
  if (Array.isArray(transforms)) throw miswired(`transforms is a list; ${NOT_A_LIST}`);
  if (typeof transforms !== 'function') throw badOption('pipeline', 'transforms', 'an RxJS operator', transforms);
  let stream: unknown;
  try {
    stream = transforms(new Observable(() => undefined));
  } catch (cause) {
    throw explain(cause) ?? cause;
  }
  if (typeof stream === 'function' || stream === undefined) throw miswired(LACKS_BRACKETS);
  // Some operators touch their source only once they are subscribed to. Any other error is left for the run to report.
  let failure: MasklineError | undefined;
  if (isObservable(stream)) stream.subscribe({ error: (cause) => (failure = explain(cause)) }).unsubscribe();
  if (failure) throw failure;
}

function explain(cause: unknown): MasklineError | undefined {
  if (!(cause instanceof TypeError)) return undefined;
  if (cause.message === 'fn is not a function') {
    return miswired(`a step of pipe is a list, or is no function; ${NOT_A_LIST}`, cause);
  }
  return /^Unable to lift|\.pipe is not a function$/.test(cause.message) ? miswired(LACKS_BRACKETS, cause) : undefined;
}
