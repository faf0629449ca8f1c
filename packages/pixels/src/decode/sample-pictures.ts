import { count, type EncodedPicture, locateError, type PictureLayer, placeOf, type Sample } from '@maskline/core';
import { type Tally, warn } from '@maskline/core';
import { expectWithinPixelLimit } from '@maskline/core/plugin';
import type { Admission } from '../memory/admission.js';
import { DEFAULT_ALLOWANCE } from '../memory/pixel-pool.js';
import type { DecodeCache } from './cache.js';
import { type Decoded, rawPixels } from './decoded.js';
import { isRegion } from './region.js';
import { mayNeedRegions, type Regions } from './regions.js';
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
  /** The pictures that each tally has heard of, which it does once, however often and however small they are decoded. */
  private readonly heard = new WeakMap<Tally, WeakSet<EncodedPicture>>();

  constructor(
    private readonly decodes: SharedDecodes,
    private readonly admission: Admission,
    private readonly regions: Regions,
  ) {}

  /** The caller must at once use the result and give it back, or become a tenant. */
  async borrow(sample: Sample, { reducedDecode = false, cache }: BorrowOptions): Promise<BorrowedPictures> {
    expectWithinPixelLimit(sample, placeOf(sample));
    const { tally } = sample.context;
    const layers = pictureLayers(sample.layers);
    const whole = wantedPictures(sample, layers, reducedDecode, this.heardBy(tally));
    const wanted = whole.some((each) => mayNeedRegions(sample, each))
      ? await this.regions.divide(sample, whole)
      : whole;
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
      this.account(tally, wanted[index], loan);
    });
    return pictures;
  }

  private takeTurn(
    sample: Sample,
    wanted: readonly Wanted[],
    ownCache?: DecodeCache,
  ): SharedDecode[] | Promise<SharedDecode[]> {
    const { decodes } = this;
    const { allowance = DEFAULT_ALLOWANCE, cache: loadersCache, recent: loadersRecent } = sample.context.pictures ?? {};
    // A cache of the caller's would keep pixels past their batch.
    const recent = ownCache ? undefined : loadersRecent;
    const recheck = checkLimit(sample, wanted);
    const borrow = (each: Wanted, index: number): SharedDecode =>
      decodes.borrow(each, {
        cache: ownCache ?? loadersCache,
        recent,
        mayEscape: ownCache !== undefined,
        inBackground: sample.context.pictures !== undefined,
        approve: (shrink) => recheck(index, shrink),
      });
    const request = {
      allowance,
      missingBytes: () => wanted.reduce((sum, each) => sum + decodes.missingBytes(each, recent), 0),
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

  private heardBy(tally: Tally): WeakSet<EncodedPicture> {
    let pictures = this.heard.get(tally);
    if (!pictures) this.heard.set(tally, (pictures = new WeakSet()));
    return pictures;
  }

  private account(tally: Tally, wanted: Wanted, loan: SharedDecode): void {
    const picture = isRegion(wanted.picture) ? wanted.picture.within.whole : wanted.picture;
    count(tally.milliseconds, 'decode', loan.milliseconds);
    loan.milliseconds = 0;
    const heard = this.heardBy(tally);
    if (heard.has(picture)) return;
    heard.add(picture);
    for (const { code, message } of loan.decoded!.warnings) warn(tally, code, message);
  }
}
