import { viewOf } from '../bytes.js';
import { Gate } from '../memory/gate.js';
import { FILE_SHARE, type PixelPool, roundedSize } from '../memory/pixel-pool.js';
import type { OpenFile, Platform } from '../platform.js';
import { retrying } from '../system-faults.js';

const MOST_OPEN_FILES = 16;

interface Content {
  readonly bytes: Uint8Array;
  readonly release?: () => void;
}

/** At most so many bytes from one end of a file, or from an offset. */
export interface FilePart {
  readonly end?: 'first' | 'last';
  readonly from?: number;
  readonly bytes: number;
}

interface Reading {
  readonly part?: FilePart;
  /** As for `Platform.open`. */
  readonly inBackground?: boolean;
}

/** Reads files into reused memory, a few at a time. */
export class FileReader {
  private readonly openFiles = new Gate(() => MOST_OPEN_FILES);
  private readonly contents = new Gate(() => this.pool.allowance * FILE_SHARE);

  constructor(
    private readonly platform: Pick<Platform, 'open'>,
    private readonly pool: PixelPool,
  ) {}

  /**
   * Gives a file's content, or a part, to `use`, which must read no other file, and whose result must hold no view of
   * it. Decoders get no path from here, so libvips' cache cannot answer with a file that has changed.
   * After a fault of the system, both the read and `use` run again.
   */
  withContent<T>(
    file: string | Uint8Array,
    use: (bytes: Uint8Array) => T | Promise<T>,
    reading: Reading = {},
  ): Promise<T> {
    return retrying(async () => {
      const { bytes, release }: Content = typeof file === 'string' ? await this.read(file, reading) : { bytes: file };
      try {
        return await use(viewOf(bytes));
      } finally {
        release?.();
      }
    });
  }

  private async read(path: string, { part, inBackground }: Reading): Promise<Content> {
    await this.openFiles.enter(1);
    let file: OpenFile | undefined;
    try {
      file = await this.platform.open(path, inBackground);
      const { size = Infinity } = file;
      const length = Math.min(size, part?.bytes ?? Infinity);
      const from = part?.end === 'last' ? size - length : part?.from;
      if (length === Infinity || from === Infinity) return { bytes: await file.readAll() };
      return await this.readPart(file, length, from);
    } finally {
      this.openFiles.leave(1);
      file?.close();
    }
  }

  private async readPart(file: OpenFile, length: number, from?: number): Promise<Content> {
    await this.contents.enter(roundedSize(length));
    let spare: Uint8Array | undefined;
    const release = (): void => {
      if (spare) this.pool.give(spare);
      this.contents.leave(roundedSize(length));
    };
    try {
      spare = this.pool.takeSpare(length);
      return { bytes: spare.subarray(0, await file.read(spare, from)), release };
    } catch (error) {
      release();
      throw error;
    }
  }
}
