// Reads only what shows of an image that is too large to decode whole.
import { type Box, type EncodedPicture, MAX_PIXELS, type Sample } from '@maskline/core';
import { locateError } from '@maskline/core/plugin';
import { polygonExtent } from '@maskline/masks';
import type { Decoders } from './decode-file.js';
import { readTiledHeader } from './header.js';
import { checkPixelLimit } from './image-errors.js';
import type { Header } from './image-info.js';
import type { Region } from './region.js';
import { shownPart } from './shown-part.js';
import { LEAST_PIXELS_BY_REGION } from './tiled-tiff.js';
import type { WantedPicture } from './wanted-pictures.js';

/** Between the two limits, whole images are decoded as ever, so that a broken file fails whatever the crop. */
export const mayNeedRegions = ({ source }: Sample, { picture }: WantedPicture): boolean =>
  picture.width * picture.height > (source.window ? LEAST_PIXELS_BY_REGION : MAX_PIXELS);

export class Regions {
  private readonly headers = new WeakMap<EncodedPicture, Promise<Header | undefined>>();

  constructor(private readonly decoders: Pick<Decoders, 'platform' | 'files'>) {}

  /** In place of each large tiled TIFF, one region for each of its layers, since those may lie far apart. */
  async divide(sample: Sample, wanted: readonly WantedPicture[]): Promise<WantedPicture[]> {
    const divided: WantedPicture[] = [];
    for (const each of wanted) {
      try {
        const header = mayNeedRegions(sample, each) && (await this.headerOf(each.picture));
        const parts = header ? regionsOf(each, header) : [each];
        for (const { picture } of parts) checkPixelLimit(picture);
        divided.push(...parts);
      } catch (error) {
        const { file } = each.picture;
        const named = locateError(error, { file: typeof file === 'string' ? file : undefined });
        throw locateError(named, { stage: 'decode', ...each.place });
      }
    }
    return divided;
  }

  private headerOf(picture: EncodedPicture): Promise<Header | undefined> {
    let header = this.headers.get(picture);
    if (!header) {
      const { platform, files } = this.decoders;
      this.headers.set(picture, (header = readTiledHeader(platform.codecs, files, picture.file)));
      // The file may be there next time.
      header.catch(() => this.headers.delete(picture));
    }
    return header;
  }
}

function regionsOf({ picture: whole, layers, place }: WantedPicture, header: Header): WantedPicture[] {
  const regionOf = ([left, top, right, bottom]: Box, own: WantedPicture['layers']): WantedPicture => {
    const box: Box = left < right && top < bottom ? [left, top, right, bottom] : [0, 0, 1, 1];
    const [width, height] = [box[2] - box[0], box[3] - box[1]];
    const picture: Region = { ...whole, width, height, within: { whole, box, header } };
    return { picture, shrink: 1, part: [0, 0, width, height], layers: own, place };
  };
  if (layers.length === 0) return [regionOf([0, 0, 1, 1], [])];
  return layers.map((layer) => {
    // No tap reads past the window, and one pixel more may cost a whole row of the file's tiles.
    const [shown, window] = [shownPart(layer), polygonExtent([layer.window])];
    const [left, top] = [0, 1].map((side) => Math.max(shown[side], Math.floor(window[side])));
    const [right, bottom] = [2, 3].map((side) => Math.min(shown[side], Math.ceil(window[side])));
    return regionOf([left, top, right, bottom], [layer]);
  });
}
