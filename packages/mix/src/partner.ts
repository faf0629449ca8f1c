import { applyTransform, drawPartner, MasklineError, type Random, type Sample, type Transform } from '@maskline/core';
import { badOption, expectNotNormalized, expectOneOf, locateError, placeOf, warn } from '@maskline/core/plugin';
import { fillPolygons, type Polygon } from '@maskline/masks';

export interface PartnerOptions {
  /** Transforms for each partner before it is mixed in. If they emit several samples, one is drawn. Default: none. */
  readonly partner?: Transform;
  /**
   * Where partners come from: the whole `dataset`, or the `recent` images of this rank, which a loader then decodes
   * only once. Default `'dataset'`.
   */
  readonly partners?: 'dataset' | 'recent';
}

export type DrawPartner = (sample: Sample, random: Random) => Promise<Sample | undefined>;

/** After this many useless partners, the mix goes on without one. */
const ATTEMPTS = 10;

/**
 * Checks the options, and gives the function that draws and transforms a partner.
 * When none is `usable`, that function warns with `NO_USABLE_PARTNER` and gives nothing.
 */
export function partnerDrawer(
  stage: string,
  { partner: transforms, partners = 'dataset' }: PartnerOptions,
  usable: (partner: Sample) => boolean = () => true,
): DrawPartner {
  if (transforms !== undefined && typeof transforms !== 'function') {
    throw badOption(stage, 'partner', 'a transform; join several with pipe()', transforms);
  }
  expectOneOf(stage, 'partners', partners, ['dataset', 'recent']);
  return async (sample, random) => {
    expectNotNormalized(sample);
    for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
      const drawn = await drawPartner(sample, random, partners);
      checkPolygons(drawn);
      const candidates = (transforms ? await applyTransform(transforms, drawn) : [drawn]).filter(usable);
      if (candidates.length === 0) continue;
      const partner = random.pick(candidates);
      if (!partner.normalization) return partner;
      const reason = 'the partner is already normalised; take normalize out of `partner`';
      throw new MasklineError('ALREADY_NORMALIZED', reason, { kind: 'usage' });
    }
    const reason = `${stage} went on without a partner after ${ATTEMPTS} that were filtered out or had nothing to paste`;
    warn(sample.context.tally, 'NO_USABLE_PARTNER', `${sample.source.file}: ${reason}`);
    return undefined;
  };
}

/** Far within what a fill takes. */
const TAME_COORDINATE = 1e9;

function isPlainlySound(polygon: Polygon): boolean {
  for (let i = 0; i < polygon.length; i++) if (!(Math.abs(polygon[i]) < TAME_COORDINATE)) return false;
  return polygon.length % 2 === 0;
}

/** Once mixed, a bad polygon would be blamed on the primary image. Filling one pixel names its fault. */
function checkPolygons(partner: Sample): void {
  for (const { id, mask } of partner.instances) {
    if (!mask || 'counts' in mask.shape || mask.shape.every(isPlainlySound)) continue;
    try {
      fillPolygons(mask.shape, { width: 1, height: 1 });
    } catch (error) {
      throw locateError(error, { ...placeOf(partner), annotationId: id });
    }
  }
}
