import type { Finding, Tally } from '@maskline/core';
import type { SerializedError } from '@maskline/core/engine';

/** How the client's user wrote their call. */
export interface Wording {
  /** The keys of all options, before any was renamed. */
  readonly typedKeys: readonly string[];
  /** If the pipeline was given as a list of steps: where in it each of Node's steps stands. */
  readonly stepPositions?: readonly number[];
  /** Whether the pipeline is a recipe, whose options are built in. */
  readonly isRecipe: boolean;
  /** Whether it may run the user's modules, whose options have their own spelling. */
  readonly hasModules: boolean;
}

/** Gives a message in the client's language. `code` is that of an error. */
export type Reword = (text: string, stage?: string, about?: Partial<Wording> & { readonly code?: string }) => string;

interface Texts {
  readonly error?: SerializedError;
  readonly findings?: readonly Finding[];
  readonly stats?: Tally;
  readonly mismatches?: readonly string[];
}

/** A reply's header, with all that a person will read reworded. */
export function rewordHeader(header: Texts, inLanguage: Reword, wording?: Wording): Texts {
  const { error, findings, stats, mismatches } = header;
  const reword = (text: string, stage?: string, code?: string): string => inLanguage(text, stage, { ...wording, code });
  const rewordError = ({ reason, cause, ...rest }: SerializedError): SerializedError => ({
    ...rest,
    reason: reword(reason, rest.stage, rest.code),
    cause: cause && rewordError(cause),
  });
  const warnings = Object.entries(stats?.warnings ?? {}).map(
    ([code, { count, message }]) => [code, { count, message: reword(message) }] as const,
  );
  return {
    ...header,
    error: error && rewordError(error),
    findings: findings?.map((each) => ({ ...each, message: reword(each.message), advice: reword(each.advice) })),
    mismatches: mismatches?.map((each) => reword(each, 'checkpoint', 'CHECKPOINT_MISMATCH')),
    stats: stats && { ...stats, warnings: Object.fromEntries(warnings) },
  };
}
