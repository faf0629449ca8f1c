import type { Finding } from '@maskline/core';
import { inFlags } from '../languages/flags.js';
import { showNumber } from './terminal.js';

export function describeFindings(findings: readonly Finding[] = []): string[] {
  return findings.flatMap(({ severity, code, count, message, examples, advice }) => [
    `${severity} ${code} (${showNumber(count)}): ${inFlags(message)}`,
    ...examples.map((example) => `    at ${example}`),
    `    ${inFlags(advice)}`,
  ]);
}
