import { type ImageInfo, inspectImage } from '@maskline/pixels';
import { readInto } from './text-files.js';

const JPEG_NAME = /\.(jpe?g|jfif)$/i;
/** Enough for a bare header, and for one with a camera's EXIF and a colour profile. */
const START_BYTES = [4 * 1024, 96 * 1024];
/** A read that takes longer has waited for the storage, and for longer than the trips to the pool take. */
const WAITED_MILLISECONDS = 0.3;
/** How many files go to the thread pool after two such reads in a row. */
const POOL_RUN = 64;

/**
 * Reads the headers of many images. For a file that the system has cached, the trips to the thread pool cost several
 * times as much as the read, so a JPEG's start is read on the spot. Where reads wait, the pool overlaps them.
 */
export class ImageHeaders {
  /** A read keeps its buffer until the header is parsed, since other reads come in between. */
  private readonly idleBuffers: Buffer[] = [];
  private waitedLast = false;
  private leftForPool = 0;

  async read(path: string): Promise<ImageInfo> {
    let info: ImageInfo | undefined;
    if (this.leftForPool > 0) this.leftForPool--;
    else if (JPEG_NAME.test(path)) {
      const buffer = this.idleBuffers.pop() ?? Buffer.allocUnsafe(Math.max(...START_BYTES));
      for (let i = 0; !info && i < START_BYTES.length; i++) {
        const start = this.jpegStart(path, buffer.subarray(0, START_BYTES[i]));
        if (!start) break;
        info = await inspectImage(start).catch(() => undefined);
      }
      this.idleBuffers.push(buffer);
    }
    // This is also what words any fault.
    return info ?? inspectImage(path);
  }

  private jpegStart(path: string, into: Buffer): Buffer | undefined {
    const began = performance.now();
    let start: Buffer;
    try {
      start = readInto(into, path);
    } catch {
      return undefined;
    }
    const waited = performance.now() - began > WAITED_MILLISECONDS;
    if (waited && this.waitedLast) this.leftForPool = POOL_RUN;
    this.waitedLast = waited;
    // Other formats may keep their orientation at the end.
    return start[0] === 0xff && start[1] === 0xd8 ? start : undefined;
  }
}
