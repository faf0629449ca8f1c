import { badOption, expectInteger } from '@maskline/core';
import { jsonOrText } from '../commands/values.js';
import type { Options } from './protocol.js';

/** A request's parameters, each checked as it is read. */
export class Query extends URLSearchParams {
  integer(name: string, least: number, most: number, fallback?: number): number {
    const value = this.value(name) ?? fallback;
    expectInteger('address', name, value, least, most);
    return value as number;
  }

  number(name: string, fallback: number): number {
    const value = this.value(name) ?? fallback;
    if (typeof value !== 'number') throw badOption('address', name, 'a number', value);
    return value;
  }

  object(name: string): Options {
    const value = this.value(name) ?? {};
    if (typeof value !== 'object' || Array.isArray(value)) throw badOption('address', name, 'a JSON object', value);
    return value as Options;
  }

  private value(name: string): unknown {
    return this.has(name) ? jsonOrText(this.get(name)!) : undefined;
  }
}
