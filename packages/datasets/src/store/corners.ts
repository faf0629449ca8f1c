import { Column, sharedDoubles } from './columns.js';
import { HeapReader, HeapWriter } from './heap.js';

/** Rotated boxes' corners. They lie apart from the annotations' records, so that they change no fingerprint. */
export interface CornerIndex {
  readonly records: readonly SharedArrayBuffer[];
  /** By instance; -1 for one with none. */
  readonly addresses: Float64Array;
}

/** Takes no memory until an annotation has corners. */
export class CornerColumn {
  private records = new HeapWriter();
  private addresses = new Column(Float64Array);

  /** Annotations come in rising order. */
  add(annotation: number, corners: readonly number[]): void {
    while (this.addresses.length < annotation) this.addresses.push(-1);
    this.records.numbers(corners);
    this.addresses.push(this.records.commit());
  }

  clear(): void {
    [this.records, this.addresses] = [new HeapWriter(), new Column(Float64Array)];
  }

  /** `annotations` gives the annotation behind each instance of the index. */
  toIndex(annotations: () => Float64Array): CornerIndex | undefined {
    const { length } = this.addresses;
    if (length === 0) return undefined;
    const order = annotations();
    const addresses = sharedDoubles(order.length);
    order.forEach((annotation, i) => (addresses[i] = annotation < length ? this.addresses.at(annotation) : -1));
    return { records: this.records.blocks, addresses };
  }
}

export function cornerReader({ records, addresses }: CornerIndex): (instance: number) => number[] | undefined {
  const heap = new HeapReader(records);
  return (instance) => (addresses[instance] < 0 ? undefined : heap.seek(addresses[instance]).numbers());
}
