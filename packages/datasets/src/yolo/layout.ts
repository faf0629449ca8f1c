import type { Category } from '@maskline/core';
import type { DatasetOptions } from '../options.js';
import type { Split } from '../readers/reader.js';

export const MAX_CLASSES = 100_000;

export interface KeypointShape {
  readonly count: number;
  /** 2 for x and y, 3 with a visibility. */
  readonly values: number;
}

/** What the lines of a dataset's label files mean. */
export interface LineMeaning {
  readonly categories?: readonly Category[];
  readonly keypointShape?: KeypointShape;
  readonly keypointPairs?: DatasetOptions['keypointPairs'];
  /** The dataset says that its long lines are polygons. */
  readonly hasPolygons?: boolean;
}

/** Where one split of a YOLO dataset lies. */
export interface YoloSplit extends Split {
  /** Image names start from here. */
  readonly root: string;
  /** Folders of images, text files that list images, and single images. */
  readonly sources: readonly string[];
  /** Only for labels that do not lie where YOLO would look. */
  readonly labelsFolder?: string;
  /** A file with one class name a line. */
  readonly classList?: string;
  /** The list has a name or a place that the fingerprint does not count. */
  readonly classListIsExtra?: boolean;
  /** Sorts a list's images, so that it gives the same dataset as the folder that it lists. */
  readonly sorted?: boolean;
  /** Read when the split is, so that a fault in it does not hide the splits. */
  readonly meaning?: () => LineMeaning;
  /** What was guessed in finding it. */
  readonly guesses?: readonly { readonly code: string; readonly message: string }[];
}
