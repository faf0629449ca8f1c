import type { RecentPictures } from '@maskline/core/engine';
import { wholeOf } from './coverage.js';
import { decodeContent, type Decoders, type FileJob, type FreshDecode } from './decode-file.js';
import { declaredBytes } from './decoded.js';

export interface RecentDecode extends FreshDecode {
  /** Whether the pixels lie among the recent pictures, and not in the pool. */
  readonly isShared?: boolean;
}

/** Decodes a file once for all of a loader's threads. */
export class RecentDecodes {
  /** By key, so that the slots of one thread also read a file once. */
  private readonly underWay = new Map<string, Promise<unknown>>();

  constructor(private readonly decoders: Decoders) {}

  async decode(job: FileJob, key: string, recent: RecentPictures): Promise<RecentDecode> {
    const earlier = this.underWay.get(key);
    if (!earlier) {
      const work = this.readAndDecode(job, key, recent).finally(() => this.underWay.delete(key));
      this.underWay.set(key, work);
      return work;
    }
    // Each sample meets a bad file's fault by itself.
    await earlier.catch(() => undefined);
    const decoded = recent.get(key);
    return decoded ? { decoded, milliseconds: 0, isShared: true } : this.readAndDecode(job, key, recent);
  }

  /** A picture is claimed only once its file is there, or other threads would wait while this one renders a batch. */
  private readAndDecode(job: FileJob, key: string, recent: RecentPictures): Promise<RecentDecode> {
    const { decoders } = this;
    const { picture, shrink, coverage, inBackground } = job;
    const obtain = async (content: Uint8Array): Promise<RecentDecode> => {
      let own: FreshDecode | undefined;
      const decoded = await recent.obtain(key, declaredBytes(picture, shrink), async (willBeKept) => {
        if (willBeKept) coverage?.include(wholeOf(picture));
        return (own = await decodeContent(decoders, content, job)).decoded;
      });
      if (decoded === own?.decoded) return own;
      if (own) decoders.pool.give(own.decoded.data);
      return { decoded, milliseconds: own?.milliseconds ?? 0, isShared: true };
    };
    return decoders.files.withContent(picture.file, obtain, { inBackground });
  }
}
