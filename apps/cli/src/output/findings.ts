import type { Finding } from '@maskline/core';
import { withFlagHints } from './hints.js';
import { showNumber } from './terminal.js';

export function describeFindings(findings: readonly Finding[] = []): string[] {
  return findings.flatMap(({ severity, code, count, message, examples, advice }) => [
    `${severity} ${code} (${showNumber(count)}): ${message}`,
    ...examples.map((example) => `    at ${example}`),
    `    ${withFlagHints(advice)}`,
  ]);
}
