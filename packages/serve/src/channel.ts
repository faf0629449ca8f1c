import { Socket } from 'node:net';
import type { Readable } from 'node:stream';
import { promisify } from 'node:util';
import { stringifyJson } from '@maskline/core';

/**
 * A message is two little-endian uint64 lengths, then that many bytes of JSON and of payload.
 * The Python client ships with its own copy of this code, so the two sides never differ in version.
 */
export interface Message {
  readonly header: unknown;
  readonly payload: Uint8Array;
}

export type Send = (header: object, payload?: readonly ArrayBufferView[]) => Promise<void>;

const PREFIX_BYTES = 16;
const STDOUT = 1;

/** Writes messages to an inherited descriptor. */
export function openSender(descriptor: number): Send {
  const stream = descriptor === STDOUT ? process.stdout : new Socket({ fd: descriptor, readable: false });
  const write = promisify<Uint8Array, void>(stream.write.bind(stream));
  // A failed write rejects its promise.
  stream.on('error', () => undefined);
  // Windows hands over no other descriptor, so there whatever a pipeline prints has to go elsewhere.
  if (descriptor === STDOUT) process.stdout.write = process.stderr.write.bind(process.stderr);

  return async (header, payload = []) => {
    const text = Buffer.from(stringifyJson(header));
    const prefix = Buffer.alloc(PREFIX_BYTES);
    prefix.writeBigUInt64LE(BigInt(text.length));
    prefix.writeBigUInt64LE(BigInt(payload.reduce((sum, part) => sum + part.byteLength, 0)), 8);
    const parts = [prefix, text, ...payload].filter((part) => part.byteLength > 0);
    await Promise.all(parts.map((part) => write(new Uint8Array(part.buffer, part.byteOffset, part.byteLength))));
  };
}

/** Fills each buffer that it yields, in turn, and calls back with every complete message. */
function* parse(onMessage: (message: Message) => void): Generator<Buffer, never> {
  for (;;) {
    const prefix = Buffer.alloc(PREFIX_BYTES);
    yield prefix;
    const text = Buffer.alloc(Number(prefix.readBigUInt64LE()));
    yield text;
    const payload = Buffer.alloc(Number(prefix.readBigUInt64LE(8)));
    if (payload.length > 0) yield payload;
    onMessage({ header: JSON.parse(text.toString()), payload });
  }
}

/** Never pauses the stream, so that its end is noticed while a request is being served. */
export function receiveMessages(stream: Readable, onMessage: (message: Message) => void): void {
  const parser = parse(onMessage);
  let target = parser.next().value;
  let filled = 0;
  stream.on('data', (chunk: Buffer) => {
    for (let used = 0; used < chunk.length;) {
      const copied = chunk.copy(target, filled, used);
      used += copied;
      filled += copied;
      if (filled === target.length) [target, filled] = [parser.next().value, 0];
    }
  });
}
