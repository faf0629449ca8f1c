import { type Id, stringifyJson } from './ids.js';

/** Where an error happened. */
export interface ErrorPlace {
  /** The transform or step. */
  readonly stage?: string;
  readonly file?: string;
  readonly imageId?: Id;
  readonly annotationId?: Id;
}

export interface ErrorDetails extends ErrorPlace {
  readonly expected?: unknown;
  readonly actual?: unknown;
  /**
   * Whose fault it is: `data` can be skipped by a loader, `usage` is a wrong option or call,
   * and `run` is anything else. Default `data`.
   */
  readonly kind?: 'data' | 'usage' | 'run';
  readonly cause?: unknown;
}

/** An error as plain data. Cloning an Error between threads would lose its code and fields. */
export interface SerializedError extends Omit<ErrorDetails, 'cause'> {
  readonly code: string;
  readonly reason: string;
  readonly stack?: string;
  readonly cause?: SerializedError;
}

/** Test `code`, not `instanceof`: a program may hold two copies of this package. */
export class MasklineError extends Error implements ErrorDetails {
  override readonly name = 'MasklineError';
  /** Stable, in upper snake case. */
  readonly code: string;
  /** The message without the place. */
  readonly reason: string;
  readonly kind: 'data' | 'usage' | 'run';
  declare readonly stage?: string;
  declare readonly file?: string;
  declare readonly imageId?: Id;
  declare readonly annotationId?: Id;
  declare readonly expected?: unknown;
  declare readonly actual?: unknown;

  constructor(code: string, reason: string, { cause, kind = 'data', ...fields }: ErrorDetails = {}) {
    super(describe(reason, fields), cause === undefined ? undefined : { cause });
    this.code = code;
    this.reason = reason;
    this.kind = kind;
    Object.assign(this, withoutUndefined(fields));
  }
}

function describe(reason: string, { stage, file, imageId, annotationId }: ErrorPlace): string {
  const place = [
    file,
    imageId === undefined ? undefined : `image ${stringifyJson(imageId)}`,
    annotationId === undefined ? undefined : `annotation ${stringifyJson(annotationId)}`,
  ].filter(Boolean);
  return `${stage ? `${stage}: ` : ''}${reason}${place.length > 0 ? ` (${place.join(', ')})` : ''}`;
}

function withoutUndefined<T extends object>(fields: T): T {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)) as T;
}

function detailsOf(error: ErrorDetails): Omit<ErrorDetails, 'cause'> {
  const { stage, file, imageId, annotationId, expected, actual, kind } = error;
  return withoutUndefined({ stage, file, imageId, annotationId, expected, actual, kind });
}

export function isMasklineError(error: unknown): error is MasklineError {
  return error instanceof Error && error.name === 'MasklineError';
}

/** The masks package has no dependencies, so its errors are plain ones with a code. */
export function isMaskError(error: unknown): error is Error & { code: string; expected?: unknown; actual?: unknown } {
  const { code } = (error ?? {}) as { code?: unknown };
  return !isMasklineError(error) && typeof code === 'string' && /^(BAD_|SIZE_MISMATCH$)/.test(code);
}

/** Registered, so that a second copy of this package knows it too. */
const ARGUMENT = Symbol.for('maskline.argumentError');

/** Marks an error about a value that was passed in. It is the data's fault in a dataset, and the caller's in a plugin. */
export const argumentError = (error: MasklineError): MasklineError =>
  Object.defineProperty(error, ARGUMENT, { value: true });

export const isArgumentError = (error: unknown): boolean =>
  isMasklineError(error) ? ARGUMENT in error : isMaskError(error);

/** As `locateError`, for what comes out of a plugin: a wrong value that it passed to a library is of kind `usage`. */
export function locatePluginError(error: unknown, place: ErrorPlace): MasklineError {
  const located = locateError(error, place);
  return isArgumentError(error) && located.kind === 'data' ? Object.assign(located, { kind: 'usage' }) : located;
}

/**
 * Turns anything thrown into a MasklineError, and fills in the parts of the place that it lacks.
 * A plugin that throws the result says that a wrong mask or instance came from the data, so a loader may skip it.
 */
export function locateError(error: unknown, place: ErrorPlace): MasklineError {
  if (isMasklineError(error)) {
    // An error in another file, such as a partner's, must not get this sample's ids.
    const elsewhere = error.file !== undefined && place.file !== undefined && error.file !== place.file;
    const details = { ...(elsewhere ? { stage: place.stage } : place), ...detailsOf(error), cause: error.cause };
    const located = new MasklineError(error.code, error.reason, details);
    located.stack = error.stack?.replace(error.message, () => located.message);
    return located;
  }
  const reason = error instanceof Error ? error.message : String(error);
  if (isMaskError(error)) {
    const { code, expected, actual } = error;
    return new MasklineError(code, reason, { ...place, expected, actual, cause: error });
  }
  return new MasklineError('UNEXPECTED', reason, { ...place, kind: 'run', cause: error });
}

export function serializeError(error: unknown): SerializedError {
  const cause = error instanceof Error && error.cause !== undefined ? serializeError(error.cause) : undefined;
  const { code, reason, ...located } = locateError(error, {});
  const details = detailsOf(located);
  return withoutUndefined({
    ...details,
    expected: cloneable(details.expected),
    actual: cloneable(details.actual),
    code,
    reason,
    stack: error instanceof Error ? error.stack : undefined,
    cause,
  });
}

function cloneable(value: unknown): unknown {
  try {
    return structuredClone(value);
  } catch {
    return String(value);
  }
}

export function deserializeError({ code, reason, stack, cause, ...details }: SerializedError): MasklineError {
  const error = new MasklineError(code, reason, { ...details, cause: cause && deserializeError(cause) });
  if (stack) error.stack = stack;
  return error;
}
