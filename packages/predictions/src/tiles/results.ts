import { badOption, clipBox, moveBox } from '@maskline/core/plugin';
import type { BatchGeometry, CocoResult, CocoResultsOptions, Prediction, RotatedPrediction } from '@maskline/rle-io';
import { type Frame, resultsByImage } from '@maskline/rle-io/engine';

/** What was found in one tile, in the whole image's coordinates. It is plain data, so ranks can exchange it. */
export interface TileResult extends CocoResult {
  /** The part of the image that the model saw, as xyxy in whole pixels. */
  tile: [number, number, number, number];
}

/** As `toCocoResults`, for a batch of tiles. Collect the results of all batches, and give them to `mergeTiles`. */
export function toTileResults(
  geometry: BatchGeometry,
  predictions: readonly (Prediction | RotatedPrediction)[],
  options: Omit<CocoResultsOptions, 'form'> = {},
): TileResult[] {
  const { form } = options as CocoResultsOptions;
  if (form !== undefined) throw badOption('toTileResults', 'form', 'given to mergeTiles instead', form);
  return resultsByImage<'compressed-rle'>('toTileResults', geometry, predictions, options).flatMap(
    ({ frame, results }, image) => {
      const tile = tileOf(frame, geometry.tileWindows?.data, image);
      return results.map((result) => ({ ...result, tile }));
    },
  );
}

/** A letterbox around a tile seems to show more of the image, so only the tile's window can tell. */
function tileOf(
  { size, sourceSize, toSource }: Frame,
  windows: ArrayLike<number> | undefined,
  image: number,
): TileResult['tile'] {
  const shown = clipBox(moveBox(toSource, [0, 0, size.width, size.height]), sourceSize);
  const [left, top, right, bottom] = shown.map((edge, side) =>
    (side < 2 ? Math.max : Math.min)(edge, windows?.[4 * image + side] ?? edge),
  );
  return [Math.round(left), Math.round(top), Math.round(right), Math.round(bottom)];
}
