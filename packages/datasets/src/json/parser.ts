import { isUtf8 } from 'node:buffer';

export const MAX_NESTING = 100;

const [QUOTE, BACKSLASH, COMMA, MINUS, PLUS, DOT, ZERO, NINE, SPACE] = Buffer.from('"\\,-+.09 ');
const [OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT, COLON] = Buffer.from('[]{}:');
const [TAB, NEWLINE, RETURN, LOWER_E, UPPER_E] = Buffer.from('\t\n\reE');

/** Up to 15 digits and their power of ten are both exact doubles, so one division rounds as JSON.parse does. */
const EXACT_DIGITS = 15;
const POWERS_OF_TEN = Float64Array.from({ length: EXACT_DIGITS + 1 }, (_, power) => Number(`1e${power}`));
const NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?(e[+-]?\d+)?$/i;
const LONG_INTEGER = /^-?\d{16,100}$/;

/** JSON's own words, and those that Python adds. */
const WORDS = Object.entries({ true: true, false: false, null: null, NaN, Infinity, '-Infinity': -Infinity });

const isDigit = (byte: number): boolean => byte >= ZERO && byte <= NINE;

export class JsonFault extends Error {
  constructor(
    message: string,
    readonly position: number,
    readonly code: 'BAD_JSON' | 'JSON_LIMIT' | 'BAD_ENCODING' = 'BAD_JSON',
  ) {
    super(message);
  }
}

/**
 * Parses JSON straight from bytes. Unlike JSON.parse it needs no string, starts and stops anywhere, takes NaN and
 * Infinity, and gives long integers as bigints. A zero byte must follow the text: it ends every loop.
 */
export class JsonParser {
  position = 0;
  /** Where `shortNumber` leaves its result: returning a double would allocate. */
  private number = 0.5;
  /** Keys repeat, so they are looked up by a hash of their bytes and decoded once. */
  private readonly keys = new Array<string>(1024).fill('');

  constructor(public bytes: Buffer) {}

  /** The next byte that is not white space. */
  peek(): number {
    let byte = this.bytes[this.position];
    while (byte <= SPACE && (byte === SPACE || byte === NEWLINE || byte === RETURN || byte === TAB)) {
      byte = this.bytes[++this.position];
    }
    return byte;
  }

  /** Steps over the next byte if it is this one. */
  take(byte: number): boolean {
    if (this.peek() !== byte) return false;
    this.position++;
    return true;
  }

  /** Steps over what follows a member, and says whether another comes. */
  hasMore(close: number): boolean {
    if (this.take(COMMA)) return true;
    if (this.take(close)) return false;
    throw new JsonFault(`expected , or ${String.fromCharCode(close)}`, this.position);
  }

  value(depth = 0): unknown {
    const byte = this.peek();
    if (byte === QUOTE) return this.string();
    if (byte === OPEN_LIST || byte === OPEN_OBJECT) {
      if (depth >= MAX_NESTING) {
        throw new JsonFault(`nesting is past the limit of ${MAX_NESTING} levels`, this.position, 'JSON_LIMIT');
      }
      this.position++;
      return byte === OPEN_LIST ? this.list(depth + 1) : this.object(depth + 1);
    }
    if (this.shortNumber()) return this.number;
    return isDigit(this.bytes[this.position + (byte === MINUS ? 1 : 0)]) ? this.longNumber() : this.word();
  }

  /** A key and its colon. */
  key(): string {
    if (this.peek() !== QUOTE) throw new JsonFault('expected a key in double quotes', this.position);
    const { bytes, keys } = this;
    const start = this.position + 1;
    let end = start;
    let hash = 0;
    while (bytes[end] > QUOTE && bytes[end] !== BACKSLASH && bytes[end] < 128) hash = (hash * 31 + bytes[end++]) & 1023;
    let key = keys[hash];
    let known = bytes[end] === QUOTE && key.length === end - start;
    for (let i = 0; known && i < key.length; i++) known = key.charCodeAt(i) === bytes[start + i];
    if (known) this.position = end + 1;
    else key = keys[hash] = this.string();
    if (!this.take(COLON)) throw new JsonFault('expected :', this.position);
    return key;
  }

  private object(depth: number): Record<string, unknown> {
    const object: Record<string, unknown> = {};
    if (this.take(CLOSE_OBJECT)) return object;
    do {
      const key = this.key();
      const value = this.value(depth);
      if (key !== '__proto__') object[key] = value;
      else Object.defineProperty(object, key, { value, enumerable: true, writable: true, configurable: true });
    } while (this.hasMore(CLOSE_OBJECT));
    return object;
  }

  private list(depth: number): unknown[] {
    if (this.take(CLOSE_LIST)) return [];
    // Most of a dataset is lists of numbers. Kept apart from other values, they stay unboxed.
    const numbers: number[] = [];
    while (this.shortNumber()) {
      numbers.push(this.number);
      if (!this.hasMore(CLOSE_LIST)) return numbers;
      this.peek();
    }
    const values: unknown[] = [];
    for (const number of numbers) values.push(number);
    do values.push(this.value(depth));
    while (this.hasMore(CLOSE_LIST));
    return values;
  }

  /** Reads a well-formed number of few digits and no exponent, or reads nothing. */
  private shortNumber(): boolean {
    const { bytes } = this;
    const negative = bytes[this.position] === MINUS;
    const start = negative ? this.position + 1 : this.position;
    let end = start;
    let digits = 0;
    let byte = bytes[end];
    for (; isDigit(byte); byte = bytes[++end]) digits = digits * 10 + (byte - ZERO);
    const whole = end - start;
    if (whole === 0 || (whole > 1 && bytes[start] === ZERO)) return false;
    let decimals = 0;
    if (byte === DOT) {
      for (byte = bytes[++end]; isDigit(byte); byte = bytes[++end], decimals++) digits = digits * 10 + (byte - ZERO);
      if (decimals === 0) return false;
    }
    if (whole + decimals > EXACT_DIGITS || byte === LOWER_E || byte === UPPER_E) return false;
    this.number = (negative ? -digits : digits) / POWERS_OF_TEN[decimals];
    this.position = end;
    return true;
  }

  private longNumber(): number | bigint {
    const { bytes, position: start } = this;
    let byte = bytes[start];
    while (isDigit(byte) || byte === DOT || byte === MINUS || byte === PLUS || byte === LOWER_E || byte === UPPER_E) {
      byte = bytes[++this.position];
    }
    const text = bytes.toString('latin1', start, this.position);
    if (!NUMBER.test(text)) throw new JsonFault('a number is malformed', this.position);
    const number = Number(text);
    return Math.abs(number) > Number.MAX_SAFE_INTEGER && LONG_INTEGER.test(text) ? BigInt(text) : number;
  }

  private word(): unknown {
    let longest = 0;
    for (const [word, value] of WORDS) {
      let length = 0;
      while (length < word.length && this.bytes[this.position + length] === word.charCodeAt(length)) length++;
      if (length === word.length) {
        this.position += length;
        return value;
      }
      longest = Math.max(longest, length);
    }
    throw new JsonFault('expected a value', this.position + longest);
  }

  private string(): string {
    const { bytes, position: start } = this;
    let end = start + 1;
    let escaped = false;
    let seenBits = 0;
    for (let byte = bytes[end]; byte !== QUOTE; byte = bytes[++end]) {
      if (byte === BACKSLASH) {
        escaped = true;
        byte = bytes[++end];
      }
      if (byte < SPACE) throw new JsonFault('a string is not closed', end);
      seenBits |= byte;
    }
    this.position = end + 1;
    if (seenBits > 127 && !isUtf8(bytes.subarray(start, end))) {
      throw new JsonFault('the text is not UTF-8; save the file as UTF-8', start, 'BAD_ENCODING');
    }
    if (!escaped) return bytes.toString('utf8', start + 1, end);
    try {
      return JSON.parse(bytes.toString('utf8', start, end + 1)) as string;
    } catch {
      throw new JsonFault('a string has a bad escape; write each backslash twice', start);
    }
  }
}

/** Parses text that this package wrote. */
export const parseJson = (text: string): unknown => new JsonParser(Buffer.from(`${text}\0`)).value();
