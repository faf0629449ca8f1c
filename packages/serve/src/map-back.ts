import type { Dataset, Id, Size } from '@maskline/core';
import { toTileResults } from '@maskline/predictions';
import { type CocoResult, type CocoResultsOptions, type Prediction, toCocoResults } from '@maskline/rle-io';

/** One image's predictions. Its dense masks are the message's payload. */
export interface MapBackRequest extends Omit<Prediction, 'masks'> {
  /** With these, `boxes` may be absent. */
  readonly rotatedBoxes?: readonly number[];
  /** As JSON text, since parsing it with the rest would round a large integer. */
  readonly imageId: string;
  readonly canvas: Size;
  readonly size: readonly number[];
  readonly sourceSize: readonly number[];
  readonly toCanvas: readonly number[];
  readonly tileWindow?: readonly number[];
  readonly masks?: { type: 'uint8' | 'float32'; dims: number[]; over: 'canvas' | 'image' | 'box'; stride: number };
  readonly options: CocoResultsOptions & Required<Pick<CocoResultsOptions, 'boxes' | 'labels'>>;
}

export function mapBack(request: MapBackRequest, payload: Uint8Array, dataset: Dataset): CocoResult[] {
  const { boxes, rotatedBoxes, scores, labels, keypoints, masks, tileWindow, options } = request;
  const geometry = {
    imageIds: [parseId(request.imageId)],
    sizes: { data: request.size },
    sourceSizes: { data: request.sourceSize },
    toCanvas: { data: request.toCanvas },
    tileWindows: tileWindow && { data: tileWindow },
    format: { canvas: request.canvas, boxes: options.boxes, labels: options.labels },
  };
  const data =
    masks?.type === 'float32' ? new Float32Array(payload.buffer, payload.byteOffset, payload.length / 4) : payload;
  const prediction = { boxes, rotatedBoxes, scores, labels, keypoints, masks: masks && { ...masks, data } };
  // Whole images that are mixed in with tiles are merged with them, though their batch may have no window.
  const toResults = tileWindow || dataset.hasTiles ? toTileResults : toCocoResults;
  return toResults(geometry, [prediction], { ...options, categories: dataset.categories });
}

function parseId(text: string): Id {
  return /^-?\d+$/.test(text) && !Number.isSafeInteger(Number(text)) ? BigInt(text) : (JSON.parse(text) as Id);
}
