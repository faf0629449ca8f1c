// Where a sample shows an image, and not fill. It is worked out only for those who ask, from a description that holds
// no pixels.
import { clipRuns, createRuns, difference, intersection, remapRuns, union, warpRuns } from '@maskline/masks';
import type { Mesh, Runs } from '@maskline/masks';
import type { Size } from './geometry.js';
import { type Footprint, type FootprintPart, type Layer, pictureLayer, type PictureLayer } from './layer.js';
import { fillMask } from './mask.js';
import type { Sample } from './model.js';
import type { RawPicture } from './picture.js';
import { antialiasOf } from './plugin/antialias.js';

function partsOf(layers: readonly Layer[]): FootprintPart[] {
  return layers.flatMap((layer): FootprintPart[] => {
    if (layer.role === 'overlay') return [];
    const { clip, alpha, opacity = 1 } = layer;
    const part = { clip, alpha, opaque: opacity === 1 };
    if (layer.kind === 'fill' || layer.role === 'fill') return [part];
    if (layer.kind === 'group') return [{ ...part, parts: partsOf(layer.layers) }];
    const { width, height } = layer.picture;
    return [{ ...part, picture: { matrix: layer.matrix, footprint: layer.footprint ?? { width, height } } }];
  });
}

const footprintOf = ({ width, height, layers }: Sample): Footprint => ({ width, height, parts: partsOf(layers) });

/** The layer for a picture that was rendered from a sample, and then moved by the mesh if there is one. */
export function renderedLayer(picture: RawPicture, from: Sample, mesh?: Mesh): PictureLayer {
  return { ...pictureLayer(picture), antialias: antialiasOf(from), footprint: { ...footprintOf(from), mesh } };
}

/** The pixels of a sample that show an image. The others show padding or another fill. */
export const imageRuns = (sample: Sample): Runs => fillFootprint(footprintOf(sample));

const everything = (size: Size): Runs => createRuns([0, size.width * size.height], size);

function fillFootprint(footprint: Footprint): Runs {
  const { parts, mesh } = footprint;
  if (!parts) return everything(footprint);
  const runs = paintParts(createRuns([], footprint), parts, everything(footprint), true);
  return mesh ? remapRuns(runs, mesh) : runs;
}

function paintParts(beneath: Runs, parts: readonly FootprintPart[], within: Runs, inOpaque: boolean): Runs {
  let shown = beneath;
  for (const { clip, alpha, opaque, parts: inner, picture } of parts) {
    if (clip.length === 0) continue;
    const region = clipRuns(alpha ? intersection(within, fillMask(alpha, within)) : within, clip);
    if (inner) shown = paintParts(shown, inner, region, inOpaque && opaque);
    else if (inOpaque && opaque) shown = difference(shown, region);
    if (!picture) continue;
    // Moved as a mask is, so that the two agree on a pixel whose centre is on the picture's edge.
    shown = union(shown, intersection(region, warpRuns(fillFootprint(picture.footprint), picture.matrix, within)));
  }
  return shown;
}
