import { isMasklineError } from '@maskline/core';
import { inFlags } from '../languages/flags.js';
import type { Fault } from './protocol.js';

/** An error as the page shows it. */
export function faultOf(error: unknown): Fault {
  if (isMasklineError(error)) return { code: error.code, message: inFlags(error.message, error.stage) };
  return { code: 'UNEXPECTED', message: error instanceof Error ? error.message : String(error) };
}
