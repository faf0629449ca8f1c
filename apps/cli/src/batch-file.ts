import { basename, dirname, extname, join } from 'node:path';
import { type BatchData, MasklineError, stringifyJson, tensorsOf } from '@maskline/core';
import { NAMED_KEYS } from '@maskline/core/engine';
import { writeWhole } from '@maskline/loader/engine';

const FORMAT_VERSION = '1';

const DTYPES = { float64: 'F64', int64: 'I64', float32: 'F32', int32: 'I32', uint8: 'U8' };

/** Writes a batch as one safetensors file. After a crash the file is whole or absent. */
export async function writeBatchFile(file: string, batch: BatchData): Promise<void> {
  const chunks = encodeBatch(batch);
  // A fixed name, so that a resumed run takes over what a killed one left.
  const partial = join(dirname(file), `.${basename(file, extname(file))}.partial`);
  await writeWhole(file, chunks, partial);
}

/** The file in pieces, so that no tensor is copied. */
function encodeBatch(batch: BatchData): Uint8Array[] {
  // With the widest types first, every tensor is aligned and needs no gap.
  const tensors = Object.entries(tensorsOf(batch)).sort(
    ([, a], [, b]) => b.data.BYTES_PER_ELEMENT - a.data.BYTES_PER_ELEMENT,
  );
  const header: Record<string, unknown> = {
    __metadata__: {
      masklineVersion: FORMAT_VERSION,
      batchFormat: JSON.stringify(batch.format),
      imageIds: stringifyJson(batch.imageIds),
      annotationIds: stringifyJson(batch.annotationIds),
      // `files` is not stored, or the bytes would depend on where the dataset lies.
      ...Object.fromEntries(NAMED_KEYS.filter((key) => batch[key]).map((key) => [key, stringifyJson(batch[key])])),
    },
  };
  let end = 0;
  for (const [name, { type, data, dims }] of tensors) {
    if (data.length !== dims.reduce((product, side) => product * side, 1)) {
      throw new MasklineError('BATCH_RELEASED', 'write the batch before calling release()', { kind: 'usage' });
    }
    header[name] = { dtype: DTYPES[type], shape: dims, data_offsets: [end, end + data.byteLength] };
    end += data.byteLength;
  }
  const json = JSON.stringify(header);
  const length = Math.ceil(Buffer.byteLength(json) / 8) * 8;
  const start = Buffer.alloc(8 + length, ' ');
  start.writeBigUInt64LE(BigInt(length));
  start.write(json, 8);
  return [start, ...tensors.map(([, { data }]) => new Uint8Array(data.buffer, data.byteOffset, data.byteLength))];
}
