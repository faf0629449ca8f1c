import { createHash } from 'node:crypto';
import type { Id } from '@maskline/core';
import type { Labelling } from '../categories.js';
import { sharedDoubles } from '../store/columns.js';
import { HeapWriter } from '../store/heap.js';
import type { ClassKey, MapIndex, MapRecord } from './reader.js';

/** What a reader collects of the PNGs that hold its masks. Their pixels are read with each sample, and never kept. */
export class MapDraft {
  /** The one that maps' names start from. */
  folder = '';
  /** Set for class maps. Otherwise a value is the id of one of the image's annotations. */
  key?: ClassKey;

  private readonly records = new HeapWriter();
  private readonly addresses = new Map<string, number>();
  private readonly hash = createHash('sha1');

  /** `content` is for the fingerprint, where nothing else tells of the labels. */
  add(imageId: Id, record: MapRecord, content?: Uint8Array): void {
    this.records.json(record);
    this.addresses.set(String(imageId), this.records.commit());
    if (content) this.hash.update(content);
  }

  /** The index's part, and what the fingerprint takes of it. */
  finish(
    { images }: { readonly images: readonly { readonly id: Id }[] },
    { categories, labelOf }: Labelling,
  ): { maps: MapIndex; hashed: object } {
    const addresses = sharedDoubles(images.length);
    images.forEach(({ id }, position) => (addresses[position] = this.addresses.get(String(id)) ?? -1));
    const labels = new Map([...labelOf].map(([{ id }, label]) => [id, label]));
    const { key, folder } = this;
    const seen = new Uint8Array(
      new SharedArrayBuffer(key ? images.length * Math.ceil((categories.length + 1) / 8) : 0),
    );
    for (const block of this.records.contents()) this.hash.update(block);
    const meaning = key && [[...key.levels], [...key.colors], [...labels]];
    return {
      maps: { folder, records: this.records.blocks, addresses, classes: key && { key, labels, seen } },
      hashed: { maps: this.hash.digest('hex'), meaning },
    };
  }
}
