import type { Sample } from '@maskline/core';
import { type FindingLog, show, showSome } from './findings.js';
import { nearestName } from './names.js';
import type { Fields } from './store/records.js';

type FieldNames = NonNullable<Sample['fieldNames']>;

/** Bounds what is kept for a hint, where every entry has keys of its own. */
const MAX_KEYS = 1000;

/** The names in any of these, or `undefined` if there are none. */
export function joinFieldNames(...all: (Partial<FieldNames> | undefined)[]): FieldNames | undefined {
  const union = (option: keyof FieldNames): string[] => [...new Set(all.flatMap((names) => names?.[option] ?? []))];
  const [fields, imageFields] = [union('fields'), union('imageFields')];
  return fields.length + imageFields.length > 0 ? { fields, imageFields } : undefined;
}

/** Takes the keys that one option names from each entry, and notices those that no entry has. */
export class FieldPicker {
  private readonly missing: Set<string>;
  private readonly seen = new Set<string>();

  constructor(
    private readonly option: keyof FieldNames,
    private readonly names: readonly string[] = [],
  ) {
    this.missing = new Set(names);
  }

  /** The named keys that an entry has, or `undefined` if none are asked for. */
  pick(entry: Fields): Fields | undefined {
    if (this.names.length === 0) return undefined;
    this.notice(entry);
    return Object.fromEntries(this.names.filter((key) => Object.hasOwn(entry, key)).map((key) => [key, entry[key]]));
  }

  notice(entry: Fields): void {
    if (this.missing.size === 0) return;
    for (const key of Object.keys(entry)) {
      this.missing.delete(key);
      if (this.seen.size < MAX_KEYS) this.seen.add(key);
    }
  }

  /** One message names them all, since a finding keeps only its first. */
  report(findings: FindingLog, file?: string): void {
    if (this.missing.size === 0) return;
    const keys = [...this.seen];
    const names = [...this.missing].map((name) => {
      const hint = nearestName(name, keys).trim();
      return show(name) + (hint && ` (${hint})`);
    });
    const [code, owner] = this.option === 'fields' ? ['UNKNOWN_FIELD', 'annotation'] : ['UNKNOWN_IMAGE_FIELD', 'image'];
    const known = keys.length > 0 ? `their keys are ${showSome(keys.map(show))}` : 'they have no keys to carry';
    const message = `\`${this.option}\` names ${showSome(names)}, which no ${owner} has; ${known}`;
    findings.warn(code, message, { file }, names.length);
  }
}
