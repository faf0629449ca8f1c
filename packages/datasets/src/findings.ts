import { type ErrorPlace, type Finding, type MasklineError, stringifyJson } from '@maskline/core';
import { adviceFor } from './advice.js';

const EXAMPLES = 5;

type Entry = Omit<Finding, 'count' | 'examples'> & { count: number; examples: string[] };

/** Hears each case of a finding, with its own message. */
export type CaseListener = (code: string, message: string, place: ErrorPlace) => void;

/** Groups faults by code. Its size does not grow with their number. */
export class FindingLog {
  private readonly entries = new Map<string, Entry>();

  constructor(private readonly onCase?: CaseListener) {}

  warn(code: string, message: string, place: ErrorPlace = {}, times = 1): void {
    this.add('warning', code, message, place, times);
  }

  error(error: MasklineError): void {
    this.add('error', error.code, error.reason, error, 1);
  }

  /** Takes in what another log has listed. */
  merge({ severity, code, count, message, examples }: Finding): void {
    this.add(severity, code, message, {}, count);
    for (const file of examples) this.add(severity, code, message, { file }, 0);
  }

  /** Errors first, then the most frequent. */
  list(): Finding[] {
    const rank = ({ severity }: Entry): number => (severity === 'error' ? 0 : 1);
    const copies = [...this.entries.values()].map((entry) => ({ ...entry, examples: [...entry.examples] }));
    return copies.sort((a, b) => rank(a) - rank(b) || b.count - a.count);
  }

  private add(severity: Finding['severity'], code: string, message: string, place: ErrorPlace, times: number): void {
    let entry = this.entries.get(severity + code);
    if (!entry) {
      entry = { code, severity, count: 0, message, advice: adviceFor(code), examples: [] };
      this.entries.set(severity + code, entry);
    }
    entry.count += times;
    if (times > 0) this.onCase?.(code, message, place);
    const example = entry.examples.length < EXAMPLES && describePlace(place);
    if (example && !entry.examples.includes(example)) entry.examples.push(example);
  }
}

function describePlace({ file, imageId, annotationId }: ErrorPlace): string {
  const image = imageId === undefined ? undefined : `image ${stringifyJson(imageId)}`;
  const annotation = annotationId === undefined ? undefined : `annotation ${stringifyJson(annotationId)}`;
  return [annotation, image, file].filter(Boolean).join(', ');
}

/** A value from a file, short enough for a message. */
export function show(value: unknown): string {
  if (value === undefined) return 'absent';
  if (typeof value === 'number') return String(value);
  const text = Array.isArray(value) ? `[${value.slice(0, 40).map(show).join(', ')}]` : stringifyJson(value);
  return text.length > 80 ? `${text.slice(0, 77)}...` : text;
}

/** The first few of many names. */
export const showSome = (names: readonly string[]): string =>
  names.slice(0, 12).join(', ') + (names.length > 12 ? ` and ${names.length - 12} more` : '');
