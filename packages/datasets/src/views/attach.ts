// Reads a view's samples from its parts, on any thread.
import type { Dataset } from '@maskline/core';
import { expectPosition } from '../store/dataset.js';
import { imageOfTile, type TileLayout, TileReader } from '../tiles/read-tiles.js';
import { type Joining, relabelSample, relabelSummary } from './relabel.js';

type Source = Pick<Dataset, 'length' | 'get' | 'summary'>;

/** Which image of which part is at each position, as data that can cross threads. */
export type Layout =
  | { readonly kind: 'subset'; readonly indices: Float64Array }
  | { readonly kind: 'concat'; readonly counts: readonly number[]; readonly joining: Joining }
  | TileLayout;

export interface SharedView {
  readonly parts: readonly NonNullable<Dataset['shared']>[];
  readonly layout: Layout;
}

function lengthOf(layout: Layout): number {
  if (layout.kind === 'tiles') return layout.starts.at(-1)!;
  return layout.kind === 'subset' ? layout.indices.length : layout.counts.reduce((sum, count) => sum + count, 0);
}

type Locator = (position: number) => { part: number; index: number };

function locatorOf(parts: readonly Source[], layout: Layout): Locator {
  const length = lengthOf(layout);
  return (position) => {
    expectPosition(position, length);
    if (layout.kind === 'subset') return { part: 0, index: layout.indices[position] };
    if (layout.kind === 'tiles') return { part: 0, index: imageOfTile(layout, position) };
    const { counts } = layout;
    let [part, rest] = [0, position];
    while (rest >= counts[part]) rest -= counts[part++];
    // Spreads a part's repeats evenly over its images.
    const images = parts[part].length;
    return { part, index: counts[part] === images ? rest : Math.floor((rest * images) / counts[part]) };
  };
}

export function readThrough(parts: readonly Source[], layout: Layout): Source & { readonly locate: Locator } {
  const locate = locatorOf(parts, layout);
  const joining = layout.kind === 'concat' ? layout.joining : undefined;
  const tiles = layout.kind === 'tiles' ? new TileReader(parts[0], layout) : undefined;
  const get: Source['get'] = (position) => {
    const { part, index } = locate(position);
    const got = tiles ? tiles.get(index, position) : parts[part].get(index);
    if (!joining) return got;
    if ('then' in got) return got.then((sample) => relabelSample(sample, joining, part));
    return relabelSample(got, joining, part);
  };
  const summary: Source['summary'] = (position) => {
    const { part, index } = locate(position);
    const own = tiles ? tiles.summary(index, position) : parts[part].summary!(index);
    return joining ? relabelSummary(own, joining, part) : own;
  };
  return { length: lengthOf(layout), locate, get, ...(parts.every((part) => part.summary) && { summary }) };
}

/** Workers call this by name, with `shared.data`. */
export async function attachDataset({ parts, layout }: SharedView): Promise<Source> {
  const attaching = parts.map(async ({ module, data }) => {
    const exported = (await import(module)) as { attachDataset(data: unknown): Source | Promise<Source> };
    return exported.attachDataset(data);
  });
  return readThrough(await Promise.all(attaching), layout);
}
