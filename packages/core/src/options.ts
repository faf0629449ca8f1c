import { isObservable } from 'rxjs';
import { MasklineError } from './errors.js';
import type { Size } from './geometry.js';
import { stringifyJson } from './ids.js';
import type { Color } from './layer.js';
import { closest } from './plugin/closest.js';

/** A path fits. The error's `actual` holds all of a longer value. */
const LONGEST_SHOWN = 400;

/** The error for a wrong option. `expected` completes "must be". */
export function badOption(stage: string, option: string, expected: string, actual: unknown): MasklineError {
  return isObservable(actual) ? notCalled(stage) : wrongValue(stage, option, expected, actual);
}

function wrongValue(stage: string, option: string, expected: string, actual: unknown, hint = ''): MasklineError {
  const whole = typeof actual === 'object' || typeof actual === 'string' ? stringifyJson(actual) : typeOrValue(actual);
  const shown = whole.length > LONGEST_SHOWN ? `${whole.slice(0, LONGEST_SHOWN)}...` : whole;
  return new MasklineError('BAD_OPTION', `${option} must be ${expected}, but is ${shown}${hint}`, {
    stage,
    expected,
    actual,
    kind: 'usage',
  });
}

/** In `pipe(flip)`, the function that makes a transform is given the stream in place of its options. */
function notCalled(stage: string): MasklineError {
  const reason = `it is used without its brackets; write ${stage}(), with any options inside them`;
  return new MasklineError('BAD_PIPELINE', reason, { stage, kind: 'usage' });
}

/** Ends a message about a word that is none of the choices. */
export function didYouMean(word: unknown, choices: readonly unknown[]): string {
  const near =
    typeof word === 'string' &&
    closest(
      word,
      choices.filter((choice) => typeof choice === 'string'),
    );
  return near ? `; did you mean ${near}?` : '';
}

function typeOrValue(value: unknown): string {
  return typeof value === 'function' ? 'a function' : String(value);
}

const isBetween = (value: unknown, min: number, max: number): value is number =>
  typeof value === 'number' && Number.isFinite(value) && value >= min && value <= max;

function bounds(min: number, max: number): string {
  if (max < Infinity) return ` from ${min} to ${max}`;
  return min > -Infinity ? ` of at least ${min}` : '';
}

/** Refuses a bare value, as in `flip(0.5)`, which would destructure to all the defaults without a word. */
export function optionsOf<Options extends object>(stage: string, options: Options): Options {
  if (typeof options === 'object' && options !== null && !Array.isArray(options) && !isObservable(options))
    return options;
  throw badOption(stage, 'options', 'an object with named fields', options);
}

/** Refuses unknown options. Pass what is left after destructuring: `{ size, ...unknown }`. */
export function expectNoOtherOptions(stage: string, unknown: object): void {
  const keys = Object.keys(unknown);
  if (keys.length === 0) return;
  // A stream's own fields, which are all that destructuring leaves of it.
  if (keys.includes('_subscribe') || keys.join() === 'source,operator') throw notCalled(stage);
  throw new MasklineError('UNKNOWN_OPTION', `unknown option ${keys.join(', ')}`, {
    stage,
    actual: keys,
    kind: 'usage',
  });
}

export function expectBetween(stage: string, option: string, value: unknown, min: number, max: number): void {
  if (!isBetween(value, min, max)) throw badOption(stage, option, `a number${bounds(min, max)}`, value);
}

export function expectInteger(stage: string, option: string, value: unknown, min: number, max = Infinity): void {
  if (isBetween(value, min, max) && Number.isSafeInteger(value)) return;
  throw badOption(stage, option, `an integer${bounds(min, max)}`, value);
}

export function expectOneOf(stage: string, option: string, value: unknown, choices: readonly unknown[]): void {
  if (choices.includes(value)) return;
  throw wrongValue(stage, option, `one of ${choices.map(String).join(', ')}`, value, didYouMean(value, choices));
}

/** Expects `[low, high]`, in order and within the bounds. */
export function expectRange(stage: string, option: string, value: unknown, min: number, max: number): void {
  if (Array.isArray(value) && value.length === 2) {
    const [low, high] = value as unknown[];
    if (isBetween(low, min, max) && isBetween(high, low, max)) return;
  }
  throw badOption(stage, option, `[low, high] with numbers${bounds(min, max)}`, value);
}

/** A square's side, or both sides by name: a pair would leave their order to be guessed. */
export type SizeOption = number | Size;

export function toSize(stage: string, option: string, value: SizeOption): Size {
  const { width, height } = typeof value === 'object' && value !== null ? value : { width: value, height: value };
  if ([width, height].every((side) => Number.isSafeInteger(side) && side > 0)) return { width, height };
  throw badOption(stage, option, 'a positive integer or { width, height }', value);
}

/** A grey level, or red, green and blue, from 0 to 255. */
export type ColorOption = number | Color;

export function toColor(stage: string, option: string, value: ColorOption): Color {
  const color: unknown = typeof value === 'number' ? [value, value, value] : value;
  if (Array.isArray(color) && color.length === 3 && color.every((level) => isBetween(level, 0, 255))) {
    return [color[0], color[1], color[2]];
  }
  throw badOption(stage, option, 'a level from 0 to 255 or [red, green, blue]', value);
}
