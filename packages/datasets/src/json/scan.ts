import { type FileHandle, open } from 'node:fs/promises';
import { MasklineError } from '@maskline/core';
import { reading } from '../faults.js';
import { JsonFault, JsonParser } from './parser.js';

export const MAX_ELEMENT_BYTES = 64 * 2 ** 20;

const [OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from('[]{}');

export interface JsonVisitor {
  /** A list begins, under a top-level key or, with no key, as the whole file. Returns what takes its elements. */
  list(key: string | undefined): (element: unknown) => void;
  /** Any other member of the top-level object. */
  member(key: string, value: unknown): void;
}

/** Reads a JSON file of any size, holding one element of its top-level lists at a time. */
export async function scanJson(file: string, visitor: JsonVisitor, windowBytes = 2 ** 20): Promise<void> {
  const handle = await reading(file, () => open(file));
  try {
    await new Scanner(file, handle, windowBytes).scan(visitor);
  } finally {
    await handle.close();
  }
}

/** Slides a window over the file. A step that runs into the window's end is taken again with more text. */
class Scanner {
  private readonly parser: JsonParser;
  /** The place of the window in the file, and of the text's end and the unfinished step in the window. */
  private offset = 0;
  private end = 0;
  private stepStart = 0;
  private atEnd = false;

  constructor(
    private readonly file: string,
    private readonly handle: FileHandle,
    windowBytes: number,
  ) {
    this.parser = new JsonParser(Buffer.alloc(windowBytes + 1));
  }

  async scan(visitor: JsonVisitor): Promise<void> {
    const { parser } = this;
    await this.skipByteOrderMark();
    if (await this.take(OPEN_LIST)) await this.scanList(visitor.list(undefined));
    else if (await this.take(OPEN_OBJECT)) await this.scanObject(visitor);
    else throw this.explain(new JsonFault('expected {', parser.position));
    await this.step(() => {
      parser.peek();
      if (parser.position < this.end || !this.atEnd) throw new JsonFault('text follows the end', parser.position);
    });
  }

  private async skipByteOrderMark(): Promise<void> {
    while (this.end < 3 && !this.atEnd) await this.refill();
    const start = this.parser.bytes.toString('hex', 0, Math.min(this.end, 3));
    if (start === 'efbbbf') this.parser.position = 3;
    if (/^(fffe|feff|..00|00)/.test(start)) {
      throw new MasklineError('BAD_ENCODING', 'the text is not UTF-8, but perhaps UTF-16; save it as UTF-8', {
        file: this.file,
      });
    }
  }

  private async scanObject(visitor: JsonVisitor): Promise<void> {
    const { parser } = this;
    let more = !(await this.take(CLOSE_OBJECT));
    while (more) {
      const key = await this.step(() => parser.key());
      if (await this.take(OPEN_LIST)) {
        await this.scanList(visitor.list(key));
        more = await this.step(() => parser.hasMore(CLOSE_OBJECT));
      } else {
        // Only the comma shows that a number is whole, so both are one step.
        const member = await this.step(() => ({ value: parser.value(1), more: parser.hasMore(CLOSE_OBJECT) }));
        visitor.member(key, member.value);
        more = member.more;
      }
    }
  }

  private async scanList(visit: (element: unknown) => void): Promise<void> {
    const { parser } = this;
    let more = !(await this.take(CLOSE_LIST));
    await this.step(() => {
      while (more) {
        const element = parser.value(2);
        more = parser.hasMore(CLOSE_LIST);
        this.stepStart = parser.position;
        visit(element);
      }
    });
  }

  private take(byte: number): Promise<boolean> {
    return this.step(() => {
      if (this.parser.peek() === 0) throw new JsonFault('expected a value', this.parser.position);
      return this.parser.take(byte);
    });
  }

  private async step<T>(read: () => T): Promise<T> {
    this.stepStart = this.parser.position;
    for (;;) {
      try {
        return read();
      } catch (error) {
        if (!(error instanceof JsonFault)) throw error;
        if (error.position < this.end || this.atEnd) throw this.explain(error);
      }
      await this.refill();
    }
  }

  private async refill(): Promise<void> {
    const { parser } = this;
    const old = parser.bytes;
    const kept = this.end - this.stepStart;
    if (kept >= MAX_ELEMENT_BYTES) {
      const reason = `one element is past the limit of ${MAX_ELEMENT_BYTES / 2 ** 20} MiB`;
      throw this.explain(new JsonFault(reason, this.stepStart, 'JSON_LIMIT'));
    }
    if (kept === old.length - 1) parser.bytes = Buffer.alloc(Math.min(4 * kept, MAX_ELEMENT_BYTES) + 1);
    old.copy(parser.bytes, 0, this.stepStart, this.end);
    const room = parser.bytes.length - 1 - kept;
    const { bytesRead } = await reading(this.file, () => this.handle.read(parser.bytes, kept, room));
    this.offset += this.stepStart;
    this.end = kept + bytesRead;
    this.atEnd = bytesRead === 0;
    this.stepStart = parser.position = 0;
    parser.bytes[this.end] = 0;
  }

  private explain({ code, message, position }: JsonFault): MasklineError {
    const byte = this.offset + position;
    const near = this.parser.bytes.toString('utf8', Math.max(position - 30, 0), Math.min(position + 30, this.end));
    const cutShort = byte === 0 ? 'the file is empty' : `the JSON is cut short after ${byte} bytes`;
    const problem = code === 'BAD_JSON' ? `not valid JSON: ${message}` : message;
    const reason = position >= this.end ? cutShort : `${problem}, at byte ${byte}, near ${JSON.stringify(near)}`;
    return new MasklineError(code, reason, { file: this.file });
  }
}
