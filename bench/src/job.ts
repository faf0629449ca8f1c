/** What one measuring process is asked to do. `serveRates` says how it answers. */
export interface Job {
  /** The folder of the real data. */
  readonly data: string;
  readonly seconds: number;
  /** In seconds, for Maskline's loaders. */
  readonly warmUp: number;
  readonly workers: number;
  readonly geometry?: string;
  /** The side that RF-DETR trains at. */
  readonly size?: number;
  /** The chance of each colour change in the `semantic` recipe. */
  readonly color?: number;
  readonly masks?: 'dense' | 'rle' | 'none';
  /** uint8 output, not normalised. */
  readonly bytes?: boolean;
  /** uint8 images and packed masks, as they are sent to a GPU. */
  readonly compact?: boolean;
  /** `shared` sets `sharedBuffers`, and `read-only`, the default, also `readOnlyMasks`. */
  readonly memory?: 'transferred' | 'shared' | 'read-only';
  readonly reducedDecode?: boolean;
  readonly cacheBytes?: number;
  /** Whether the peer for tiles decodes an image once for all of them. */
  readonly pooled?: boolean;
  /** For mask operations. */
  readonly operation?: string;
  /** How many objects the boxes of NMS are guesses at. */
  readonly objects?: number;
}

/** What it prints after a turn. */
export interface Answer {
  readonly rate: number;
  /** All that the turn took, also before the clock started. */
  readonly items: number;
  /** From the loaders that time their own start. */
  readonly start?: { readonly firstBatchSeconds: number; readonly firstEpochRate: number };
}

export const jobFromArguments = (): Job => JSON.parse(process.argv[2]) as Job;
