import { type Id, stringifyJson } from '@maskline/core';
import { parseJson } from '../json/parser.js';

/** Records lie whole in shared blocks. An address is the block's number times this, plus the place in it. */
const BLOCK_STRIDE = 2 ** 32;
const [FIRST_BLOCK_BYTES, FULL_BLOCK_BYTES] = [2 ** 14, 2 ** 24];

/** A list of numbers starts with its form: a count of decimals, or one of the two after these. */
const SCALES = [1, 10, 100, 1e3, 1e4, 1e5, 1e6];
const [FLOAT32, FLOAT64] = [SCALES.length, SCALES.length + 1];
/** Keeps the difference of two scaled numbers, with its sign, within 31 bits. */
const MAX_SCALED = 2 ** 29;

/** Writes records into SharedArrayBuffers, which grow by whole blocks so that nothing is ever copied. */
export class HeapWriter {
  readonly blocks: SharedArrayBuffer[] = [];
  private block = Buffer.from(new SharedArrayBuffer(0));
  /** Where the unfinished record starts and ends in the last block. */
  private start = 0;
  private end = 0;
  private scaled = new Int32Array(1024);

  /** A whole number below 2^31, seven bits to a byte. */
  count(value: number): void {
    this.reserve(5);
    this.end = putCount(this.block, this.end, value);
  }

  text(value: string): void {
    const length = Buffer.byteLength(value);
    this.count(length);
    this.reserve(length);
    if (length > 0) this.end += this.block.write(value, this.end, length);
  }

  json(value: unknown): void {
    this.text(stringifyJson(value));
  }

  id(id: Id): void {
    const small = typeof id === 'number' && Number.isInteger(id) && id >= 0 && id < 2 ** 30;
    this.count(small ? id + 1 : 0);
    if (!small) this.json(id);
  }

  /** Loses nothing. Decimals are stored as integer steps from the number two before: x from x, and y from y. */
  numbers(values: ArrayLike<number>): void {
    const { length } = values;
    const form = this.chooseForm(values);
    this.count(length);
    this.count(form);
    this.reserve(8 * length);
    const { block, scaled } = this;
    let { end } = this;
    if (form === FLOAT64) for (let i = 0; i < length; i++) end = block.writeDoubleLE(values[i], end);
    else if (form === FLOAT32) for (let i = 0; i < length; i++) end = block.writeFloatLE(values[i], end);
    else {
      for (let i = 0; i < length; i++) {
        const step = i < 2 ? scaled[i] : scaled[i] - scaled[i - 2];
        end = putCount(block, end, (step << 1) ^ (step >> 31));
      }
    }
    this.end = end;
  }

  /** Ends the record, and gives its address. */
  commit(): number {
    const address = (this.blocks.length - 1) * BLOCK_STRIDE + this.start;
    this.start = this.end;
    return address;
  }

  /** The blocks, without the unused end of the last. */
  contents(): Uint8Array[] {
    return [...this.blocks.slice(0, -1).map((block) => new Uint8Array(block)), this.block.subarray(0, this.end)];
  }

  private chooseForm(values: ArrayLike<number>): number {
    if (this.scaled.length < values.length) this.scaled = new Int32Array(2 * values.length);
    for (let decimals = 0; decimals < SCALES.length; decimals++) {
      if (this.scale(values, SCALES[decimals])) return decimals;
    }
    for (let i = 0; i < values.length; i++) if (Math.fround(values[i]) !== values[i]) return FLOAT64;
    return FLOAT32;
  }

  /** Fills `scaled`, if every value comes back from it exactly. */
  private scale(values: ArrayLike<number>, scale: number): boolean {
    const { scaled } = this;
    for (let i = 0; i < values.length; i++) {
      const whole = Math.floor(values[i] * scale + 0.5) | 0;
      if (whole / scale !== values[i] || Math.abs(whole) >= MAX_SCALED) return false;
      scaled[i] = whole;
    }
    return true;
  }

  /** Where the block is full, the unfinished record moves to a new one. */
  private reserve(bytes: number): void {
    if (this.end + bytes <= this.block.length) return;
    const usual = Math.min(Math.max(2 * this.block.length, FIRST_BLOCK_BYTES), FULL_BLOCK_BYTES);
    const next = Buffer.from(new SharedArrayBuffer(Math.max(usual, 2 * (this.end - this.start) + bytes)));
    this.end = this.block.copy(next, 0, this.start, this.end);
    this.start = 0;
    this.block = next;
    this.blocks.push(next.buffer);
  }
}

/** The address of another writer's record, where that writer's blocks follow those of `first`. */
export const addressAfter = (first: HeapWriter, address: number): number =>
  first.blocks.length * BLOCK_STRIDE + address;

function putCount(block: Uint8Array, at: number, value: number): number {
  for (; value > 127; value >>= 7) block[at++] = value | 128;
  block[at] = value;
  return at + 1;
}

/** Reads what HeapWriter wrote, in the same order. */
export class HeapReader {
  private readonly blocks: readonly Buffer[];
  private block: Buffer = Buffer.alloc(0);
  private position = 0;

  constructor(blocks: readonly SharedArrayBuffer[]) {
    this.blocks = blocks.map((block) => Buffer.from(block));
  }

  seek(address: number): this {
    const block = Math.floor(address / BLOCK_STRIDE);
    this.block = this.blocks[block];
    this.position = (address - block * BLOCK_STRIDE) | 0;
    return this;
  }

  count(): number {
    let value = 0;
    for (let shift = 0; ; shift += 7) {
      const byte = this.block[this.position++];
      value |= (byte & 127) << shift;
      if (byte < 128) return value;
    }
  }

  text(): string {
    const length = this.count();
    this.position += length;
    return this.block.toString('utf8', this.position - length, this.position);
  }

  json<T>(): T {
    return parseJson(this.text()) as T;
  }

  id(): Id {
    const small = this.count();
    return small > 0 ? small - 1 : this.json<Id>();
  }

  numbers(): number[] {
    const values = new Array<number>(this.count());
    const form = this.count();
    if (form >= FLOAT32) {
      for (let i = 0; i < values.length; i++) {
        values[i] = form === FLOAT32 ? this.block.readFloatLE(this.position) : this.block.readDoubleLE(this.position);
        this.position += form === FLOAT32 ? 4 : 8;
      }
      return values;
    }
    const scale = SCALES[form];
    for (let i = 0, last = 0, beforeLast = 0; i < values.length; i++) {
      const step = this.count();
      const whole = beforeLast + ((step >>> 1) ^ -(step & 1));
      values[i] = whole / scale;
      beforeLast = last;
      last = whole;
    }
    return values;
  }
}
