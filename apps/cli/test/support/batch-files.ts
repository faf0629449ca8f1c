import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const ARRAYS = { F64: Float64Array, F32: Float32Array, I32: Int32Array, U8: Uint8Array };

interface Entry {
  dtype: keyof typeof ARRAYS;
  shape: number[];
  data_offsets: [number, number];
}

export function readBatchFile(file: string) {
  const bytes = new Uint8Array(readFileSync(file));
  const start = 8 + Number(new DataView(bytes.buffer).getBigUint64(0, true));
  const { __metadata__: metadata, ...entries } = JSON.parse(new TextDecoder().decode(bytes.subarray(8, start)));
  const tensors = Object.entries<Entry>(entries).map(
    ([
      name,
      {
        dtype,
        shape,
        data_offsets: [from, to],
      },
    ]) => {
      const Values = ARRAYS[dtype];
      // A view, not a copy, so that a tensor that is not aligned throws.
      return [
        name,
        { dtype, shape, data: new Values(bytes.buffer, start + from, (to - from) / Values.BYTES_PER_ELEMENT) },
      ] as const;
    },
  );
  return { metadata, tensors: Object.fromEntries(tensors), imageIds: JSON.parse(metadata.imageIds) as number[] };
}

export const batchNames = (folder: string) =>
  readdirSync(folder)
    .filter((name) => name.endsWith('.safetensors'))
    .sort();

export const readBatchFolder = (folder: string) => batchNames(folder).map((name) => readBatchFile(join(folder, name)));
