import { type ErrorPlace, type Id, MasklineError, type Size, type SizeOption } from '@maskline/core';
import { expectInteger, expectNoOtherOptions, toSize } from '@maskline/core/plugin';
import { type MaskData, type MaskStack, shapeOf, type StackShape } from './mask-stack.js';
import { sampleStack } from './sample-stack.js';

export interface ResizeMasksOptions {
  readonly size: SizeOption;
  /** The most bytes in one result. Default: 64 MiB for a chunk, 2 GiB for a whole stack. */
  readonly maxBytes?: number;
  /** Whose masks these are, for errors. A sample's `source` will do. */
  readonly source?: { readonly file?: string; readonly imageId?: Id };
}

export interface MaskChunk<Data extends MaskData = MaskData> extends MaskStack<Data> {
  /** The index of the chunk's first mask in the whole stack. */
  readonly first: number;
}

interface Plan {
  readonly from: StackShape;
  readonly to: Size;
  readonly bytesPerMask: number;
  readonly maxBytes: number;
  readonly place: ErrorPlace;
}

function plan(stage: string, stack: MaskStack, options: ResizeMasksOptions, defaultBytes: number): Plan {
  const { size, maxBytes = defaultBytes, source, ...unknown } = { ...options };
  expectNoOtherOptions(stage, unknown);
  expectInteger(stage, 'maxBytes', maxBytes, 1);
  const to = toSize(stage, 'size', size);
  const place = { stage, file: source?.file, imageId: source?.imageId };
  const from = shapeOf(stack, place);
  return { from, to, bytesPerMask: to.width * to.height * stack.data.BYTES_PER_ELEMENT, maxBytes, place };
}

function expectWithinBudget({ to, bytesPerMask, maxBytes, place }: Plan, masks: number, wayOut: string): void {
  const bytes = masks * bytesPerMask;
  if (bytes <= maxBytes) return;
  const what = `${masks === 1 ? 'one mask' : `${masks} masks`} of ${to.width}x${to.height}`;
  const reason = `${what} would take ${bytes} bytes, but \`maxBytes\` is ${maxBytes}; ${wayOut}`;
  throw new MasklineError('TOO_MANY_BYTES', reason, { ...place, expected: maxBytes, actual: bytes, kind: 'usage' });
}

/** Resizes a dense stack of any depth at pixel centres (`nearest-exact`). Only the result is allocated. */
export function resizeMasks<Data extends MaskData>(
  stack: MaskStack<Data>,
  options: ResizeMasksOptions,
): MaskStack<Data> {
  const planned = plan('resizeMasks', stack, options, 2 ** 31);
  const { from, to } = planned;
  expectWithinBudget(planned, from.depth, 'use resizeMasksInChunks, or raise `maxBytes`');
  return sampleStack(stack, from, to, 0, from.depth);
}

/** As `resizeMasks`, in chunks of at most `maxBytes`. Each is made when it is asked for, and belongs to the caller. */
export function resizeMasksInChunks<Data extends MaskData>(
  stack: MaskStack<Data>,
  options: ResizeMasksOptions,
): Iterable<MaskChunk<Data>> {
  const planned = plan('resizeMasksInChunks', stack, options, 2 ** 26);
  const { from, to, bytesPerMask, maxBytes } = planned;
  expectWithinBudget(planned, 1, 'raise `maxBytes`, or use a smaller size');
  const step = Math.floor(maxBytes / bytesPerMask);
  return {
    *[Symbol.iterator]() {
      for (let first = 0; first < from.depth; first += step) {
        yield { ...sampleStack(stack, from, to, first, Math.min(step, from.depth - first)), first };
      }
    },
  };
}
