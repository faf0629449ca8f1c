import { count, type Sample } from '@maskline/core';
import type { BorrowedPictures } from '../decode/sample-pictures.js';
import type { Admission, Tenant } from '../memory/admission.js';
import type { Heap } from './heap.js';
import { paint } from './paint.js';
import { blankRendition, copyRendition, type RenderForm, renditionBytes, sameForm } from './rendition.js';
import type { RenderTarget } from './strips.js';

interface Plan {
  readonly reducedDecode?: boolean;
  readonly form?: RenderForm;
}

/** A sample between its decode and its render. It has its pictures, or its rendition, or neither. */
class PreparedSample implements Tenant {
  private rendition?: RenderTarget;

  constructor(
    private readonly heap: Heap,
    private readonly sample: Sample,
    private pictures: BorrowedPictures | undefined,
    private readonly plan: Plan,
  ) {}

  /** Keeps the smaller of the rendition and the pictures. Either is then the sample's own, and goes with it. */
  makeWay(): void {
    const { heap, sample, pictures } = this;
    const { form } = this.plan;
    if (!pictures || !form) return this.finish();
    if (renditionBytes(sample, form) >= pictures.bytes()) return pictures.handOver();
    try {
      const rendition = blankRendition(heap.memory, sample, form);
      paint(heap, sample, pictures.decoded, rendition);
      this.finish();
      this.rendition = rendition;
    } catch {
      // Nobody is listening now. The real render meets the same fault, and reports it.
      this.finish();
    }
  }

  renderInto(sample: Sample, target: RenderTarget, { reducedDecode }: Plan): boolean {
    const { heap, pictures, rendition } = this;
    if (sample.width !== this.sample.width || sample.height !== this.sample.height) return false;
    if (!reducedDecode !== !this.plan.reducedDecode) return false;
    if (pictures) {
      paint(heap, sample, pictures.decoded, target);
      return true;
    }
    if (!rendition || !sameForm(rendition, target)) return false;
    const started = performance.now();
    copyRendition(heap.memory, rendition, target);
    count(sample.context.tally.milliseconds, 'render', performance.now() - started);
    return true;
  }

  finish(): void {
    this.pictures?.giveBack(true);
    if (this.rendition) this.heap.memory.free(this.rendition.data.buffer);
    this.pictures = this.rendition = undefined;
  }
}

/** What `decodeSample` has made ready, for `renderInto` to find. */
export class PreparedSamples {
  /** By the list of layers, which a copy of a sample with other labels still has. */
  private readonly byLayers = new WeakMap<Sample['layers'], PreparedSample>();

  constructor(
    private readonly heap: Heap,
    private readonly admission: Admission,
  ) {}

  /** Returns the function that ends it. */
  add(sample: Sample, pictures: BorrowedPictures, plan: Plan): () => void {
    const prepared = new PreparedSample(this.heap, sample, pictures, plan);
    this.byLayers.set(sample.layers, prepared);
    if (pictures.bytes() > 0) this.admission.addTenant(prepared);
    this.admission.reviewSoon();
    return () => {
      this.admission.removeTenant(prepared);
      if (this.byLayers.get(sample.layers) === prepared) this.byLayers.delete(sample.layers);
      prepared.finish();
    };
  }

  /** False if nothing that is ready can give this target. */
  renderInto(sample: Sample, target: RenderTarget, plan: Plan): boolean {
    return this.byLayers.get(sample.layers)?.renderInto(sample, target, plan) ?? false;
  }
}
