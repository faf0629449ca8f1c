import type { BatchData, BatchFormat } from '@maskline/core';

const ARRAYS = { uint8: Uint8Array, int32: Int32Array, float32: Float32Array };

/** The part of a batch that is drawn, as Python sends it back. Its tensors are the payload, in order. */
export interface SentBatch {
  readonly tensors: readonly { name: string; type: keyof typeof ARRAYS; dims: number[] }[];
  readonly imageIds: readonly string[];
  readonly format: BatchFormat;
}

export function readSentBatch({ tensors, imageIds, format }: SentBatch, payload: Uint8Array): BatchData {
  let start = payload.byteOffset;
  const read = tensors.map(({ name, type, dims }) => {
    const length = dims.reduce((product, side) => product * side, ARRAYS[type].BYTES_PER_ELEMENT);
    // A copy, since the start may not be aligned.
    const data = new ARRAYS[type](payload.buffer.slice(start, (start += length)) as ArrayBuffer);
    return [name, { type, dims, data }] as const;
  });
  return { ...Object.fromEntries(read), imageIds, format } as BatchData;
}
