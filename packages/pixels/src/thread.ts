import type { Decoders } from './decode/decode-file.js';
import { BaselineDecoder } from './decode/jpeg/baseline-decoder.js';
import { FileReader } from './decode/read-file.js';
import { Regions } from './decode/regions.js';
import { SamplePictures } from './decode/sample-pictures.js';
import { SharedDecodes } from './decode/shared-decodes.js';
import { Admission } from './memory/admission.js';
import { PixelPool } from './memory/pixel-pool.js';
import type { Platform } from './platform.js';
import { Heap } from './render/heap.js';
import { PreparedSamples } from './render/prepared-samples.js';
import { Remapper } from './warp/remapper.js';

/** All that a thread keeps between calls. */
export class PixelThread implements Decoders {
  readonly pool: PixelPool;
  readonly files: FileReader;
  readonly jpeg: BaselineDecoder;
  readonly decodes: SharedDecodes;
  readonly pictures: SamplePictures;
  readonly heap: Heap;
  readonly prepared: PreparedSamples;
  readonly remapper: Remapper;

  constructor(readonly platform: Platform) {
    this.pool = new PixelPool(platform.memory);
    this.files = new FileReader(platform, this.pool);
    this.jpeg = new BaselineDecoder(platform);
    this.decodes = new SharedDecodes(this);
    const admission = new Admission(platform, this.pool, () => this.decodes.borrowedBytes);
    this.pictures = new SamplePictures(this.decodes, admission, new Regions(this));
    this.heap = new Heap(platform);
    this.prepared = new PreparedSamples(this.heap, admission);
    this.remapper = new Remapper(platform);
  }
}
