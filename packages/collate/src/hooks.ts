import { MasklineError } from '@maskline/core';
import type { Allocate, BatchFormat, BatchHook, Sample, Tensor } from '@maskline/core';
import { locatePluginError } from '@maskline/core/plugin';

/** A stored batch has one namespace for its own tensors and the hooks'. */
const RESERVED = new Set([
  ...['images', 'sizes', 'sourceSizes', 'toCanvas', 'slots', 'offsets', 'boxes', 'labels', 'crowd'],
  ...['masks', 'maskBits', 'maskRuns', 'maskOffsets', 'keypoints', '__metadata__'],
]);

const ARRAYS = {
  float64: Float64Array,
  int64: BigInt64Array,
  float32: Float32Array,
  int32: Int32Array,
  uint8: Uint8Array,
};

function isWellFormed({ type, data, dims }: Tensor): boolean {
  return type in ARRAYS && data instanceof ARRAYS[type] && data.length === dims?.reduce((a, b) => a * b, 1);
}

/** A batch's buffers are transferred and detached, which must not happen to an array that a hook keeps, such as anchors. */
function owned(tensor: Tensor, allocated: ReadonlySet<ArrayBufferLike>): Tensor {
  return allocated.has(tensor.data.buffer) ? tensor : ({ ...tensor, data: tensor.data.slice() } as Tensor);
}

/** `taken` names the tensors that this batch has beyond the reserved ones. */
export function runHooks(
  hooks: readonly BatchHook[],
  samples: readonly Sample[],
  format: BatchFormat,
  allocate: Allocate,
  taken: readonly string[],
): Record<string, Tensor> {
  const extra: Record<string, Tensor> = {};
  const allocated = new Set<ArrayBufferLike>();
  const watched: Allocate = (...request) => {
    const bytes = allocate(...request);
    allocated.add(bytes.buffer);
    return bytes;
  };
  for (const hook of hooks) {
    try {
      for (const [name, tensor] of Object.entries(hook(samples, format, watched))) {
        if (RESERVED.has(name) || taken.includes(name) || Object.hasOwn(extra, name))
          throw badHook(`the batch already has a tensor ${name}`);
        if (!isWellFormed(tensor))
          throw badHook(`${name} is not { type, data, dims } with data of that type and length`);
        extra[name] = owned(tensor, allocated);
      }
    } catch (error) {
      throw locatePluginError(error, { stage: hook.name || 'collate hook' });
    }
  }
  return extra;
}

const badHook = (reason: string): MasklineError => new MasklineError('BAD_HOOK', reason, { kind: 'usage' });
