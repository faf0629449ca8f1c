// What a COCO file states and training has no use for, but scoring needs. None of it is hashed.
import type { Category, Id, TruthInstance } from '@maskline/core';
import { Column, sharedDoubles } from './columns.js';
import { HeapReader, HeapWriter } from './heap.js';

/** Each is NaN where the annotation does not state it. */
export interface Measures {
  readonly width: number;
  readonly height: number;
  readonly area: number;
}

/** An annotation that is no instance, since its box has no area. pycocotools counts it as a truth all the same. */
export interface FlatAnnotation extends Omit<TruthInstance, 'label'> {
  readonly imageId?: Id;
  readonly categoryId?: Id;
}

export interface StatedIndex {
  /** By instance: width, height and area. */
  readonly measures: Float64Array;
  /** By image: the record of its flat annotations, or -1. */
  readonly flatAddresses?: Float64Array;
  readonly flatRecords: readonly SharedArrayBuffer[];
}

/** Takes no memory until an annotation states something. */
export class StatedColumns {
  readonly flat: FlatAnnotation[] = [];
  private readonly measures = new Column(Float64Array);

  /** Annotations come in rising order. */
  add(annotation: number, { width, height, area }: Measures): void {
    const { measures } = this;
    while (measures.length < 3 * annotation) measures.push(NaN);
    measures.push(width);
    measures.push(height);
    measures.push(area);
  }

  /** `annotations` gives the annotation behind each instance of the index. */
  toIndex(
    annotations: () => Float64Array,
    images: readonly { readonly id: Id }[],
    labelOf: ReadonlyMap<Category, number>,
  ): StatedIndex | undefined {
    const { length } = this.measures;
    if (length === 0 && this.flat.length === 0) return undefined;
    const order = annotations();
    const measures = sharedDoubles(3 * order.length);
    for (let instance = 0; instance < order.length; instance++) {
      const from = 3 * order[instance];
      for (let i = 0; i < 3; i++) measures[3 * instance + i] = from < length ? this.measures.at(from + i) : NaN;
    }
    const heap = new HeapWriter();
    const flatAddresses = this.flat.length > 0 ? this.writeFlat(heap, images, labelOf) : undefined;
    return { measures, flatAddresses, flatRecords: heap.blocks };
  }

  private writeFlat(
    heap: HeapWriter,
    images: readonly { readonly id: Id }[],
    labelOf: ReadonlyMap<Category, number>,
  ): Float64Array {
    const labels = new Map([...labelOf].map(([{ id }, label]) => [String(id), label]));
    const byImage = new Map<string, TruthInstance[]>();
    for (const { imageId, categoryId, ...rest } of this.flat) {
      const label = labels.get(String(categoryId));
      if (label === undefined) continue;
      const instance = { ...rest, label };
      if (!byImage.get(String(imageId))?.push(instance)) byImage.set(String(imageId), [instance]);
    }
    const addresses = sharedDoubles(images.length).fill(-1);
    images.forEach(({ id }, position) => {
      if (!byImage.has(String(id))) return;
      heap.json(byImage.get(String(id)));
      addresses[position] = heap.commit();
    });
    return addresses;
  }
}

export function measuresAt({ measures }: StatedIndex, instance: number): Measures {
  return { width: measures[3 * instance], height: measures[3 * instance + 1], area: measures[3 * instance + 2] };
}

export function flatAnnotationsOf({ flatAddresses, flatRecords }: StatedIndex, image: number): TruthInstance[] {
  const address = flatAddresses?.[image] ?? -1;
  return address < 0 ? [] : new HeapReader(flatRecords).seek(address).json();
}
