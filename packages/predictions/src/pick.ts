import { expectInteger } from '@maskline/core/plugin';
import type { DenseMasks, RunMasks } from '@maskline/rle-io';
import { badPrediction, countScores, isList } from '@maskline/rle-io/engine';
import { located } from './located.js';

const STAGE = 'pickDetections';

/**
 * The detections at `indices`, in that order. Every list, such as mask coefficients, must have a row for each score, and
 * keeps its type. `masks` are picked too, and any other value is passed on.
 */
export function pickDetections<Detections extends { readonly scores: ArrayLike<number> }>(
  detections: Detections,
  indices: readonly number[],
): Detections {
  return located({ stage: STAGE }, () => {
    const count = countScores(detections.scores);
    for (const index of indices) expectInteger(STAGE, 'an index', index, 0, count - 1);
    const picked = Object.entries(detections as object).map(([name, value]: [string, unknown]) => {
      if (isList(value)) return [name, pickRows(name, value, count, indices)];
      return [name, name === 'masks' && value ? pickMasks(value as DenseMasks | RunMasks, count, indices) : value];
    });
    return Object.fromEntries(picked) as Detections;
  });
}

function pickMasks(masks: DenseMasks | RunMasks, count: number, indices: readonly number[]): DenseMasks | RunMasks {
  if ('runs' in masks) return { ...masks, runs: pickRows('masks.runs', masks.runs, count, indices) };
  const { over, stride, data, dims } = masks;
  return { over, stride, data: pickRows('masks.data', data, count, indices), dims: [indices.length, ...dims.slice(1)] };
}

function pickRows<List extends ArrayLike<unknown>>(
  name: string,
  list: List,
  count: number,
  indices: readonly number[],
): List {
  const columns = list.length === 0 ? 0 : list.length / count;
  if (!Number.isInteger(columns)) {
    throw badPrediction(`the length of ${name}`, `a multiple of the ${count} scores`, list.length);
  }
  // Not the list's own constructor, which Node's Buffer forbids.
  const kind = list instanceof Uint8Array ? Uint8Array : (list.constructor as ArrayConstructor);
  const picked = new kind(indices.length * columns) as unknown[];
  indices.forEach((index, row) => {
    for (let column = 0; column < columns; column++) picked[row * columns + column] = list[index * columns + column];
  });
  return picked as unknown as List;
}
