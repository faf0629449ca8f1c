import { Observable } from 'rxjs';
import { MasklineError } from './errors.js';
import { badOption } from './options.js';
import type { Transform } from './transform.js';

const NOT_A_LIST = 'pipe takes its steps one by one, as in pipe(a, b) or pipe(...list)';

const LACKS_BRACKETS = 'a step gives no stream; each needs its brackets, as in skipEmpty()';

const miswired = (reason: string, cause?: unknown): MasklineError =>
  new MasklineError('BAD_PIPELINE', reason, { stage: 'pipeline', kind: 'usage', cause });

/**
 * RxJS's `pipe` takes anything, and fails at the first sample with words of its own. So this joins the transforms
 * to a stream that never emits, and does not subscribe.
 */
export function checkWiring(transforms: Transform): void {
  // `pipe` gives a lone argument back as it is.
  if (Array.isArray(transforms)) throw miswired(`transforms is a list; ${NOT_A_LIST}`);
  if (typeof transforms !== 'function') throw badOption('pipeline', 'transforms', 'an RxJS operator', transforms);
  let stream: unknown;
  try {
    stream = transforms(new Observable(() => undefined));
  } catch (cause) {
    if (!(cause instanceof TypeError)) throw cause;
    if (cause.message === 'fn is not a function') {
      throw miswired(`a step of pipe is a list, or is no function; ${NOT_A_LIST}`, cause);
    }
    if (/^Unable to lift|\.pipe is not a function$/.test(cause.message)) throw miswired(LACKS_BRACKETS, cause);
    throw cause;
  }
  if (typeof stream === 'function' || stream === undefined) throw miswired(LACKS_BRACKETS);
}
