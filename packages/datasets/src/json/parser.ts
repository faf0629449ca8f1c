import { isUtf8 } from 'node:buffer';

const MAX_NESTING = 100;
const KEY_SLOTS = 512;

const TAB = 9;
const NEWLINE = 10;
const RETURN = 13;
const SPACE = 32;
const QUOTE = 34;
const PLUS = 43;
const COMMA = 44;
const MINUS = 45;
const DOT = 46;
const ZERO = 48;
const NINE = 57;
const COLON = 58;
const UPPER_E = 69;
const OPEN_LIST = 91;
const BACKSLASH = 92;
const CLOSE_LIST = 93;
const LOWER_E = 101;
const OPEN_OBJECT = 123;
const CLOSE_OBJECT = 125;

/** Up to 15 digits and their power of ten are both exact doubles, so one division rounds as JSON.parse does. */
const EXACT_DIGITS = 15;
const POWERS_OF_TEN = Float64Array.from({ length: EXACT_DIGITS + 1 }, (_, power) => Number(`1e${power}`));
const NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?(e[+-]?\d+)?$/i;
const LONG_INTEGER = /^-?\d{16,100}$/;

/** JSON's own words, and those that Python adds. */
const WORDS = Object.entries({ true: true, false: false, null: null, NaN, Infinity, '-Infinity': -Infinity });

const isDigit = (byte: number): boolean => byte >= ZERO && byte <= NINE;
const isSpace = (byte: number): boolean => byte === SPACE || byte === NEWLINE || byte === RETURN || byte === TAB;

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
  private numbers = new Float64Array(8);
  /** Keys repeat, so each is decoded once and then recognised by its bytes. */
  private readonly keys: { text: string; bytes: Uint8Array }[] = [];

  constructor(public bytes: Buffer) {}

  /** The next byte that is not white space. */
  peek(): number {
    let byte = this.bytes[this.position];
    while (byte <= SPACE && isSpace(byte)) byte = this.bytes[++this.position];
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
    if (this.shortNumbers(false) > 0) return this.numbers[0];
    return isDigit(this.bytes[this.position + (byte === MINUS ? 1 : 0)]) ? this.longNumber() : this.word();
  }

  /** A key and its colon. */
  key(): string {
    if (this.peek() !== QUOTE) throw new JsonFault('expected a key in double quotes', this.position);
    const { bytes, keys, position: start } = this;
    let slot = 0;
    for (let at = start + 1; bytes[at] > QUOTE; at++) slot = (slot * 31 + bytes[at]) & (KEY_SLOTS - 1);
    const known = keys[slot];
    let length = 0;
    while (known && length < known.bytes.length && known.bytes[length] === bytes[start + length]) length++;
    if (known && length === known.bytes.length) this.position += length;
    else {
      // An object's own copy of a key is the one that the engine looks up fastest.
      const [text] = Object.keys({ [this.string()]: 0 });
      keys[slot] = { text, bytes: new Uint8Array(bytes.subarray(start, this.position)) };
    }
    if (!this.take(COLON)) throw new JsonFault('expected :', this.position);
    return keys[slot].text;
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
    const count = this.shortNumbers(true);
    if (count > 0 && this.take(CLOSE_LIST)) return this.copyNumbers(count);
    const values: unknown[] = [];
    for (let i = 0; i < count; i++) values.push(this.numbers[i]);
    if (count === 0) values.push(this.value(depth));
    while (this.hasMore(CLOSE_LIST)) values.push(this.value(depth));
    return values;
  }

  /** Made apart from other lists, these stay unboxed. */
  private copyNumbers(count: number): number[] {
    const { numbers } = this;
    const copy = new Array<number>(count);
    for (let i = 0; i < count; i++) copy[i] = numbers[i];
    return copy;
  }

  /**
   * Reads a well-formed number of few digits and no exponent into `numbers`, or as many as follow each other in a
   * list, and gives their count. Most of a dataset passes through this loop, so it calls nothing.
   */
  private shortNumbers(several: boolean): number {
    const { bytes } = this;
    let { numbers, position: end, position: at } = this;
    let count = 0;
    for (;;) {
      const negative = bytes[at] === MINUS;
      if (negative) at++;
      const start = at;
      let byte = bytes[at];
      let digits = 0;
      for (; byte >= ZERO && byte <= NINE; byte = bytes[++at]) digits = digits * 10 + (byte - ZERO);
      const whole = at - start;
      if (whole === 0 || (whole > 1 && bytes[start] === ZERO)) break;
      let decimals = 0;
      if (byte === DOT) {
        for (byte = bytes[++at]; byte >= ZERO && byte <= NINE; byte = bytes[++at]) digits = digits * 10 + (byte - ZERO);
        decimals = at - start - whole - 1;
        if (decimals === 0) break;
      }
      if (whole + decimals > EXACT_DIGITS || byte === LOWER_E || byte === UPPER_E) break;
      if (count === numbers.length) numbers = this.growNumbers();
      numbers[count++] = (negative ? -digits : digits) / POWERS_OF_TEN[decimals];
      end = at;
      if (!several || byte !== COMMA) break;
      do byte = bytes[++at];
      while (byte <= SPACE && isSpace(byte));
    }
    this.position = end;
    return count;
  }

  private growNumbers(): Float64Array<ArrayBuffer> {
    const larger = new Float64Array(2 * this.numbers.length);
    larger.set(this.numbers);
    return (this.numbers = larger);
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

const smallTexts = new JsonParser(Buffer.alloc(0));

/** Parses text that this package wrote. */
export function parseJson(text: string): unknown {
  smallTexts.bytes = Buffer.from(`${text}\0`);
  smallTexts.position = 0;
  return smallTexts.value();
}
