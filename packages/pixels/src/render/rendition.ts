import type { Size } from '@maskline/core';
import { clearBytes } from '@maskline/core/engine';
import { viewOf } from '../bytes.js';
import type { Memory } from '../platform.js';
import type { RenderTarget } from './strips.js';

/** All of a `RenderTarget` that decides the values. */
export interface RenderForm extends Pick<RenderTarget, 'layout' | 'order' | 'mean' | 'std'> {
  readonly type: 'float32' | 'uint8';
}

export const renditionBytes = ({ width, height }: Size, { type }: RenderForm): number =>
  3 * width * height * (type === 'float32' ? 4 : 1);

/** A target of a sample's own size, for rendering before its batch's canvas is known. */
export function blankRendition(memory: Memory, { width, height }: Size, form: RenderForm): RenderTarget {
  const { type, ...values } = form;
  const bytes = memory.allocate(renditionBytes({ width, height }, form));
  return { ...values, width, height, data: type === 'float32' ? new Float32Array(bytes.buffer) : bytes };
}

const sameLevels = (a: readonly number[] | undefined, b: readonly number[] | undefined, absent: number): boolean =>
  [0, 1, 2].every((c) => Object.is(a?.[c] ?? absent, b?.[c] ?? absent));

export const sameForm = (a: RenderTarget, b: RenderTarget): boolean =>
  a.data.BYTES_PER_ELEMENT === b.data.BYTES_PER_ELEMENT &&
  a.layout === b.layout &&
  (a.order ?? 'rgb') === (b.order ?? 'rgb') &&
  sameLevels(a.mean, b.mean, 0) &&
  sameLevels(a.std, b.std, 1);

/** Copies to the top left of a target of the same form, and pads. */
export function copyRendition(memory: Memory, rendition: RenderTarget, target: RenderTarget): void {
  const [from, out] = [viewOf(rendition.data), viewOf(target.data)];
  const copyOut = memory.copierInto(out);
  const planes = target.layout === 'hwc' ? 1 : 3;
  const [fromPlane, outPlane] = [from.length / planes, out.length / planes];
  const [fromRow, outRow] = [fromPlane / rendition.height, outPlane / target.height];
  if (from.length < out.length) clearBytes(out);
  // Rows of the same length go as one.
  const run = fromRow === outRow ? fromPlane : fromRow;
  for (let plane = 0; plane < planes; plane++) {
    for (let at = 0, y = 0; at < fromPlane; at += run, y++) {
      const start = plane * fromPlane + at;
      copyOut(from.subarray(start, start + run), plane * outPlane + y * outRow);
    }
  }
}
