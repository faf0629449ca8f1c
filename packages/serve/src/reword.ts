import type { Finding, Tally } from '@maskline/core';
import type { SerializedError } from '@maskline/core/engine';

/** Gives a message in the client's language. */
export type Reword = (text: string, stage?: string) => string;

interface Texts {
  readonly error?: SerializedError;
  readonly findings?: readonly Finding[];
  readonly stats?: Tally;
}

/** A reply's header, with all that a person will read reworded. */
export function rewordHeader(header: Texts, reword: Reword): Texts {
  const { error, findings, stats } = header;
  const rewordError = ({ reason, cause, ...rest }: SerializedError): SerializedError => ({
    ...rest,
    reason: reword(reason, rest.stage),
    cause: cause && rewordError(cause),
  });
  const warnings = Object.entries(stats?.warnings ?? {}).map(
    ([code, { count, message }]) => [code, { count, message: reword(message) }] as const,
  );
  return {
    ...header,
    error: error && rewordError(error),
    findings: findings?.map((each) => ({ ...each, message: reword(each.message), advice: reword(each.advice) })),
    stats: stats && { ...stats, warnings: Object.fromEntries(warnings) },
  };
}
