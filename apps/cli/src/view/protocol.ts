// What the server answers. The page in apps/viewer shares this file, and the two always ship together.
// An `image` is always an index into the dataset, and ids and fields are text, since JSON has no large integers.

/** Sizes are the side of a square of the box's area, in source pixels. Each bin starts at one of these. */
export const SIZE_BINS = [0, 8, 16, 32, 64, 128, 256, 512];

export const sizeBin = (side: number): number => SIZE_BINS.findLastIndex((start) => side >= start);

export type Layer = 'masks' | 'boxes' | 'keypoints' | 'rotated' | 'regions' | 'names';

export interface Fault {
  readonly code: string;
  readonly message: string;
}

export type Options = Readonly<Record<string, unknown>>;

export interface PipelineOffer {
  /** A recipe's name, or empty for the pipeline of the command line. */
  readonly name: string;
  readonly summary: string;
  readonly defaults: Options;
}

export interface About {
  readonly title: string;
  readonly images: number;
  readonly categories: readonly {
    readonly name: string;
    readonly keypoints?: readonly string[];
    readonly skeleton?: readonly (readonly [number, number])[];
  }[];
  /** The page's first look, which suits the dataset. */
  readonly look: { readonly hidden: readonly Layer[]; readonly byInstance: boolean };
  readonly pipelines: readonly PipelineOffer[];
  /** The options that every recipe takes. */
  readonly commonOptions: readonly string[];
  /** What the command line chose. */
  readonly start: { readonly recipe: string; readonly set: Options; readonly eval: boolean; readonly seed: number };
  readonly results?: {
    readonly title: string;
    readonly type: string;
    readonly metrics: Record<string, number>;
    /** 0 and 1, unless the file has scores beyond them. */
    readonly scores: readonly [number, number];
  };
}

export interface ListedFinding extends Fault {
  readonly severity: 'error' | 'warning';
  readonly advice: string;
  /** How many images it is about. None if it is about the whole dataset. */
  readonly images: number;
}

/** It grows while the dataset is read in the background. */
export interface Survey {
  readonly imagesRead: number;
  /** By label, the instances in each bin of sizes. */
  readonly sizes: readonly (readonly number[])[];
  /** Absent until the check has ended. */
  readonly findings?: readonly ListedFinding[];
}

/** At one least score. */
export interface Outcome {
  readonly found: number;
  readonly missed: number;
  readonly wrong: number;
}

/** The images that pass the filters, in their order. */
export interface Listing {
  readonly images: readonly number[];
  /** With results, over all of them. */
  readonly outcome?: Outcome;
}

/** An instance or a prediction, in its scene's coordinates. */
export interface Mark {
  /** The same in every step of a draw, and for a prediction and the instance that it found. */
  readonly key: string;
  readonly id: string;
  readonly label: number;
  readonly box: readonly number[];
  readonly crowd?: boolean;
  /** With `crowd`, it is void. */
  readonly stuff?: boolean;
  /** Compressed runs over the scene. */
  readonly counts?: string;
  readonly corners?: readonly number[];
  readonly keypoints?: readonly number[];
  /** Names and values for whoever points at it. */
  readonly details: readonly (readonly [string, string])[];
  /** In a draw: why the next step drops it. */
  readonly lost?: string;
  /** For a prediction. */
  readonly score?: number;
  /** With results, for what the metrics count: the score of the prediction in its pair, or null if it is in none. */
  readonly match?: number | null;
}

export interface Scene {
  readonly width: number;
  readonly height: number;
  /** A data URL, which may have fewer pixels than the scene. */
  readonly picture?: string;
  readonly marks: readonly Mark[];
  readonly fault?: Fault;
}

export interface SourceScene extends Scene {
  readonly name: string;
  readonly details: Mark['details'];
  readonly findings: readonly (Fault & { readonly id?: string })[];
  readonly predictions?: readonly Mark[];
}

export interface Loss {
  readonly key: string;
  readonly id: string;
  readonly label: number;
  /** In a mix, it may be a partner. */
  readonly image?: number;
  readonly side: number;
  readonly step: string;
  readonly reason: string;
  /** The number of the step among the draw's, and of the last that shows the instance. */
  readonly at?: number;
  readonly lastSeen?: number;
}

/** One image through the pipeline, with the scene of one step. */
export interface Draw {
  /** The source first, and the batch last. */
  readonly steps: readonly { readonly name: string; readonly instances: number; readonly idle: boolean }[];
  readonly shown: number;
  readonly scene: Scene;
  /** How many samples the image became. */
  readonly views: number;
  readonly losses: readonly Loss[];
  readonly warnings: readonly Fault[];
}

/** Rows that can be joined with those of other samples. */
export interface LossCounts {
  readonly samples: number;
  /** Samples that gave nothing, and why the first did. */
  readonly skipped: number;
  readonly fault?: Fault;
  /** Instances of one label and bin of sizes. With no `cause` they were kept. */
  readonly rows: readonly { label: number; bin: number; cause?: string; count: number }[];
}
