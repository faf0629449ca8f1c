// Workers ask the main thread about the dataset, so that it is counted once, and only if a pipeline wants it.
import { MessageChannel, type MessagePort, receiveMessageOnPort } from 'node:worker_threads';
import { deserializeError, type SerializedError, serializeError } from '@maskline/core/engine';
import type { DatasetInfo } from '@maskline/core';

export interface InfoRequest {
  readonly type: 'info';
  readonly wanted: keyof DatasetInfo;
  readonly port: MessagePort;
  /** One cell, set when the reply is on the port. */
  readonly answered: Int32Array;
}

type Reply<Value> = { readonly value: Value } | { readonly error: SerializedError };

/** Each first use blocks the worker, since a pipeline is built without awaiting. */
export function remoteInfo(send: (request: InfoRequest, transfer: MessagePort[]) => void): DatasetInfo {
  function ask<Value>(wanted: keyof DatasetInfo): Value {
    const { port1: own, port2: port } = new MessageChannel();
    const answered = new Int32Array(new SharedArrayBuffer(4));
    send({ type: 'info', wanted, port, answered }, [port]);
    Atomics.wait(answered, 0, 0);
    const reply = receiveMessageOnPort(own)?.message as Reply<Value>;
    own.close();
    if ('error' in reply) throw deserializeError(reply.error);
    return reply.value;
  }
  let categories: DatasetInfo['categories'] | undefined;
  let counts: ReturnType<DatasetInfo['classCounts']> | undefined;
  return {
    get categories() {
      return (categories ??= ask<DatasetInfo['categories']>('categories'));
    },
    classCounts() {
      counts ??= ask<NonNullable<typeof counts>>('classCounts');
      // As on the main thread, where an edit is refused too.
      for (const part of [counts, counts.instances, counts.images]) Object.freeze(part);
      return counts;
    },
  };
}

export function answerInfo({ wanted, port, answered }: InfoRequest, info: DatasetInfo | undefined): void {
  try {
    port.postMessage({ value: wanted === 'categories' ? info?.categories : info?.classCounts() });
  } catch (error) {
    port.postMessage({ error: serializeError(error) });
  }
  Atomics.store(answered, 0, 1);
  Atomics.notify(answered, 0);
}
