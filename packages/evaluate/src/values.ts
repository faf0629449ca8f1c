import { type Id, stringifyJson } from '@maskline/core';
import { isList } from '@maskline/rle-io/engine';

/** Finds things by id. A converter may have put a number in quotes, so "12" also finds 12. */
export class IdMap<Value> {
  private readonly exact = new Map<unknown, Value>();
  private readonly byText = new Map<string, Value>();

  set(id: Id, value: Value): void {
    this.exact.set(id, value);
    this.byText.set(String(id), value);
  }

  getExact(id: Id): Value | undefined {
    return this.exact.get(id);
  }

  get(id: Id): Value | undefined {
    return this.exact.get(id) ?? this.byText.get(String(id));
  }

  /** For a message about an id that is none of these. */
  describe(): string {
    const ids = ([...this.exact.keys()] as Id[]).sort(compareIds).map(stringifyJson);
    return ids.length > 5 ? `${ids.slice(0, 3).join(', ')} ... ${ids.at(-1)}` : ids.join(', ') || 'none';
  }
}

/** Numbers by value, then strings. */
export function compareIds(a: Id, b: Id): number {
  if ((typeof a === 'string') !== (typeof b === 'string')) return typeof a === 'string' ? 1 : -1;
  return a < b ? -1 : Number(a > b);
}

/** A value from a result, short enough for a message. */
export function show(value: unknown): string {
  if (value === undefined) return 'absent';
  if (typeof value === 'number') return String(value);
  if (isList(value)) {
    return value.length > 8 ? `a list of ${value.length}` : `[${Array.from(value, show).join(', ')}]`;
  }
  const text = stringifyJson(value);
  return text.length > 60 ? `${text.slice(0, 57)}...` : text;
}
