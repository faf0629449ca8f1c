import { type ErrorPlace, MasklineError, type Size } from '@maskline/core';

export type MaskData =
  | Uint8Array
  | Uint8ClampedArray
  | Int8Array
  | Uint16Array
  | Int16Array
  | Uint32Array
  | Int32Array
  | Float32Array
  | Float64Array;

/** N dense masks of one size. Values are copied as they are, so they may be flags, class indices or scores. */
export interface MaskStack<Data extends MaskData = MaskData> {
  readonly data: Data;
  /** `[N, H, W]` or `[H, W, N]`, as `layout` says. */
  readonly dims: readonly number[];
  readonly layout: 'nhw' | 'hwn';
}

export interface StackShape extends Size {
  readonly depth: number;
}

/** Checks a stack, and names its dimensions. */
export function shapeOf({ data, dims, layout }: MaskStack, place: ErrorPlace): StackShape {
  const refuse = (reason: string, actual: unknown): MasklineError =>
    new MasklineError('BAD_MASK_STACK', reason, { ...place, actual, kind: 'usage' });
  if (layout !== 'nhw' && layout !== 'hwn') throw refuse(`layout must be nhw or hwn, not ${String(layout)}`, layout);
  if (!ArrayBuffer.isView(data)) throw refuse('data must be a typed array', typeof data);
  if (dims?.length !== 3) throw refuse(`dims must be three numbers, not [${String(dims)}]`, dims);
  const [depth, height, width] = layout === 'nhw' ? dims : [dims[2], dims[0], dims[1]];
  if (!dims.every(Number.isSafeInteger) || depth < 0 || height < 1 || width < 1) {
    throw refuse(`dims must be integers with H and W from 1, not [${dims.join(', ')}] as ${layout}`, dims);
  }
  const expected = depth * height * width;
  if (data.length !== expected) {
    const reason = `${depth} masks of ${width}x${height} have ${expected} values, but ${data.length} were given`;
    throw new MasklineError('SIZE_MISMATCH', reason, { ...place, expected, actual: data.length, kind: 'usage' });
  }
  return { depth, height, width };
}
