import { count, type EncodedPicture, locateError, type PictureLayer, type Sample } from '@maskline/core';
import { type Tally, warn } from '@maskline/core';
import type { Admission } from '../memory/admission.js';
import { DEFAULT_ALLOWANCE } from '../memory/pixel-pool.js';
import type { DecodeCache } from './cache.js';
import { type Decoded, rawPixels, type Shrink } from './decoded.js';
import type { SharedDecode, SharedDecodes, Wanted } from './shared-decodes.js';
import { checkLimit, pictureLayers, wantedPictures } from './wanted-pictures.js';

interface BorrowOptions {
  readonly reducedDecode?: boolean;
  readonly cache?: DecodeCache;
}

/** The pixels of a sample's layers, valid until they are given back. */
export interface BorrowedPictures {
  readonly decoded: ReadonlyMap<PictureLayer, Decoded>;
  /** The room that they take. */
  bytes(): number;
  /** Gives up the room, but keeps the pixels. */
  handOver(): void;
  giveBack(finished: boolean): void;
}

/** Decodes all of a sample's pictures together, when there is room for them. */
export class SamplePictures {
  /** A tally hears of a picture once, however often a lack of memory has it decoded. */
  private readonly warned = new WeakMap<Tally, WeakMap<EncodedPicture, Set<Shrink>>>();

  constructor(
    private readonly decodes: SharedDecodes,
    private readonly admission: Admission,
  ) {}

  /** The caller must at once use the result and give it back, or become a tenant. */
  async borrow(sample: Sample, { reducedDecode, cache }: BorrowOptions): Promise<BorrowedPictures> {
    const layers = pictureLayers(sample.layers);
    const wanted = wantedPictures(sample, layers, reducedDecode);
    const turn = this.takeTurn(sample, wanted, cache);
    // Further views of a picture are many and small, so they are spared every wait.
    const loans = turn instanceof Promise ? await turn : turn;
    const decoded = new Map<PictureLayer, Decoded>();
    const pictures = this.describe(loans, decoded);
    if (loans.some((loan) => !loan.decoded)) {
      // All settle first, so that which error is reported does not depend on timing.
      const results = await Promise.allSettled(loans.map(({ result }) => result));
      for (const [index, result] of results.entries()) {
        if (result.status === 'fulfilled') continue;
        pictures.giveBack(true);
        throw locateError(result.reason, { stage: 'decode', ...wanted[index].place });
      }
    }
    for (const layer of layers) if (layer.picture.kind === 'raw') decoded.set(layer, rawPixels(layer.picture));
    loans.forEach((loan, index) => {
      for (const layer of wanted[index].layers) decoded.set(layer, loan.decoded!);
      this.account(sample.context.tally, wanted[index], loan);
    });
    return pictures;
  }

  private takeTurn(
    sample: Sample,
    wanted: readonly Wanted[],
    ownCache?: DecodeCache,
  ): SharedDecode[] | Promise<SharedDecode[]> {
    const { decodes } = this;
    const { allowance = DEFAULT_ALLOWANCE, cache: loadersCache } = sample.context.pictures ?? {};
    const recheck = checkLimit(sample, wanted);
    const borrow = (each: Wanted, index: number): SharedDecode =>
      decodes.borrow(each, {
        cache: ownCache ?? loadersCache,
        mayEscape: ownCache !== undefined,
        approve: (shrink) => recheck(index, shrink),
      });
    const request = {
      allowance,
      missingBytes: () => wanted.reduce((sum, each) => sum + decodes.missingBytes(each), 0),
    };
    if (this.admission.admitsNow(request)) return wanted.map(borrow);
    return new Promise((resolve) => this.admission.queue({ ...request, start: () => resolve(wanted.map(borrow)) }));
  }

  private describe(loans: SharedDecode[], decoded: BorrowedPictures['decoded']): BorrowedPictures {
    return {
      decoded,
      bytes: () => loans.reduce((sum, { bytes }) => sum + bytes, 0),
      handOver: () => loans.forEach((loan) => this.decodes.handOver(loan)),
      giveBack: (finished) => {
        for (const loan of loans.splice(0)) this.decodes.giveBack(loan, finished);
        this.admission.reviewSoon();
      },
    };
  }

  private account(tally: Tally, { picture, shrink }: Wanted, loan: SharedDecode): void {
    count(tally.milliseconds, 'decode', loan.milliseconds);
    loan.milliseconds = 0;
    if (!loan.decoded?.warnings.length) return;
    const pictures = this.warned.get(tally) ?? new WeakMap<EncodedPicture, Set<Shrink>>();
    const shrinks = pictures.get(picture) ?? new Set<Shrink>();
    if (shrinks.has(shrink)) return;
    this.warned.set(tally, pictures.set(picture, shrinks.add(shrink)));
    for (const { code, message } of loan.decoded.warnings) warn(tally, code, message);
  }
}
