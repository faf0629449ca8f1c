/** What one measuring process is asked to do. `serveRates` says how it answers. */
export interface Job {
  /** The folder of the real data. */
  readonly data: string;
  readonly seconds: number;
  readonly workers: number;
  readonly geometry?: string;
  readonly masks?: 'dense' | 'rle' | 'none';
  /** uint8 output, not normalised. */
  readonly bytes?: boolean;
  /** uint8 images and packed masks, as they are sent to a GPU. */
  readonly compact?: boolean;
  /** `shared` sets `sharedBuffers`, and `read-only`, the default, also `readOnlyMasks`. */
  readonly memory?: 'transferred' | 'shared' | 'read-only';
  readonly reducedDecode?: boolean;
  readonly cacheBytes?: number;
  /** For mask operations and single transforms. */
  readonly operation?: string;
}

export const jobFromArguments = (): Job => JSON.parse(process.argv[2]) as Job;
