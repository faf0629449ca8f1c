import { viewOf } from '../bytes.js';
import { Gate } from '../memory/gate.js';
import { FILE_SHARE, type PixelPool, roundedSize } from '../memory/pixel-pool.js';
import type { OpenFile, Platform } from '../platform.js';

const MOST_OPEN_FILES = 16;

interface Content {
  readonly bytes: Uint8Array;
  readonly release?: () => void;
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
   * Gives a file's content, or `most` bytes from its start, to `use`, which must read no other file, and whose result
   * must hold no view of it. Decoders never get a path, so libvips' cache cannot answer with a file that has changed.
   */
  async withContent<T>(file: string | Uint8Array, use: (bytes: Uint8Array) => Promise<T>, most = Infinity): Promise<T> {
    const { bytes, release }: Content = typeof file === 'string' ? await this.read(file, most) : { bytes: file };
    try {
      return await use(viewOf(bytes));
    } finally {
      release?.();
    }
  }

  private async read(path: string, most: number): Promise<Content> {
    await this.openFiles.enter(1);
    let file: OpenFile | undefined;
    try {
      file = await this.platform.open(path);
      const length = Math.min(file.size ?? Infinity, most);
      return length === Infinity ? { bytes: await file.readAll() } : await this.readStart(file, length);
    } finally {
      this.openFiles.leave(1);
      file?.close();
    }
  }

  private async readStart(file: OpenFile, length: number): Promise<Content> {
    await this.contents.enter(roundedSize(length));
    let spare: Uint8Array | undefined;
    const release = (): void => {
      if (spare) this.pool.give(spare);
      this.contents.leave(roundedSize(length));
    };
    try {
      spare = this.pool.takeSpare(length);
      return { bytes: spare.subarray(0, await file.read(spare)), release };
    } catch (error) {
      release();
      throw error;
    }
  }
}
