import { type ImageInfo, inspectImage } from '@maskline/pixels';
import { readInto } from './text-files.js';

const JPEG_NAME = /\.(jpe?g|jfif)$/i;
/** Enough for a bare header, and for one with a camera's EXIF and a colour profile. */
const START_BYTES = [4 * 1024, 96 * 1024];
/** A read that takes longer has waited for the storage. */
const WAITED_MILLISECONDS = 0.1;
/** How many files go to the thread pool after two such reads in a row. */
const POOL_RUN = 64;

/**
 * Reads the headers of many images. For a file that the system has cached, the trips to the thread pool cost several
 * times as much as the read, so a JPEG's start is read on the spot. Where reads wait, the pool overlaps them.
 */
export class ImageHeaders {
  private readonly buffer = Buffer.allocUnsafe(Math.max(...START_BYTES));
  private waitedLast = false;
  private leftForPool = 0;

  async read(path: string): Promise<ImageInfo> {
    if (this.leftForPool > 0) this.leftForPool--;
    else if (JPEG_NAME.test(path)) {
      for (const length of START_BYTES) {
        const start = this.jpegStart(path, length);
        if (!start) break;
        const info = await inspectImage(start).catch(() => undefined);
        if (info) return info;
      }
    }
    // This is also what words any fault.
    return inspectImage(path);
  }

  private jpegStart(path: string, length: number): Uint8Array | undefined {
    const began = performance.now();
    let start: Buffer;
    try {
      start = readInto(this.buffer.subarray(0, length), path);
    } catch {
      return undefined;
    }
    const waited = performance.now() - began > WAITED_MILLISECONDS;
    if (waited && this.waitedLast) this.leftForPool = POOL_RUN;
    this.waitedLast = waited;
    // A copy, since other reads come before it is looked at. Other formats may keep their orientation at the end.
    return start[0] === 0xff && start[1] === 0xd8 ? Buffer.from(start) : undefined;
  }
}
