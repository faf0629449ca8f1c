import { type ColorOption, type FillLayer, transform, type Transform } from '@maskline/core';
import { canvasOutline, expectInteger, expectNoOtherOptions, expectOneOf, expectRange } from '@maskline/core/plugin';
import { toColor } from '@maskline/core/plugin';
import { combine, placeBare, scaleToFit } from './compose.js';
import { partnerDrawer, type PartnerOptions } from './partner.js';

export interface MosaicOptions extends PartnerOptions {
  /** Each image's longer side. The canvas is a square of twice this. */
  readonly size: number;
  /** Where the four images meet, as a share of the canvas's side. One draw for each axis. Default 0.25 to 0.75. */
  readonly centerRange?: readonly [number, number];
  /** Default grey 114. */
  readonly fill?: ColorOption;
  /** Whether shrinking averages. Default: as earlier transforms, at first true. */
  readonly antialias?: boolean;
}

/**
 * Sets a sample and three partners around a random point, the sample at the top left.
 * Follow it with `affine({ size })` to come back to the training size.
 */
export function mosaic(options: MosaicOptions): Transform {
  const name = 'mosaic';
  const { size, centerRange = [0.25, 0.75], fill = 114, antialias, partner, partners, ...unknown } = { ...options };
  expectNoOtherOptions(name, unknown);
  expectInteger(name, 'size', size, 1);
  expectRange(name, 'centerRange', centerRange, 0, 1);
  expectOneOf(name, 'antialias', antialias ?? true, [true, false]);
  const canvas = { width: 2 * size, height: 2 * size };
  const color = toColor(name, 'fill', fill);
  const background: FillLayer = { kind: 'fill', color, clip: canvasOutline(canvas), colors: [] };
  const drawPartner = partnerDrawer(name, { partner, partners });

  return transform(name, async (sample, random) => {
    const x = Math.floor(canvas.width * random.between(...centerRange));
    const y = Math.floor(canvas.height * random.between(...centerRange));
    const parts = [];
    for (let quarter = 0; quarter < 4; quarter++) {
      const image = quarter === 0 ? sample : await drawPartner(sample, random);
      if (!image) continue;
      const tile = scaleToFit(image, { width: size, height: size }, antialias);
      parts.push(placeBare(tile, quarter % 2 === 0 ? x - tile.width : x, quarter < 2 ? y - tile.height : y, canvas));
    }
    return combine(parts, [background, ...parts.flatMap(({ layers }) => layers)]);
  });
}
