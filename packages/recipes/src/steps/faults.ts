import { isMasklineError, MasklineError } from '@maskline/core';
import { closest } from '@maskline/core/plugin';

/** `position` is a path into the JSON, as in `train[1].steps[0]`. */
export const fault = (position: string, reason: string, code = 'BAD_PIPELINE'): MasklineError =>
  new MasklineError(code, `${position}: ${reason}`, { stage: 'pipeline', kind: 'usage' });

/** Whatever a step threw, with its position, and with its own code if it has one. */
export function positioned(position: string, cause: unknown, advice = ''): MasklineError {
  const said = cause instanceof Error ? cause.message : String(cause);
  const { code = 'BAD_PIPELINE', reason = said, expected, actual } = isMasklineError(cause) ? cause : {};
  // One of ours is restated, so it is no cause.
  const details = { stage: 'pipeline', expected, actual, cause: isMasklineError(cause) ? cause.cause : cause };
  return new MasklineError(code, `${position}: ${reason}${advice}`, { ...details, kind: 'usage' });
}

/** Ends a message about a wrong word with the nearest right one, or else with them all. */
export function suggest(word: string, choices: readonly string[]): string {
  const near = closest(word, choices);
  if (near) return `; did you mean ${near}?`;
  return choices.length > 0 ? `; the choices are ${choices.toSorted().join(', ')}` : '';
}
