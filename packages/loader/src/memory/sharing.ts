import { buffersOf } from './transferred.js';
import { isTransferable, type Parcel } from './transport.js';

const MOST_HELD = 4;

/**
 * Decides whether batches may come in new SharedArrayBuffers. V8 does not count them, so it would not collect those of a
 * caller who never releases. Ordinary buffers take over then; they do start collections, which find the forgotten ones.
 */
export class SharingLimit {
  private held = 0;
  private heldBytes = 0;
  private sinceRelease = 0;
  private readonly forgotten = new FinalizationRegistry<() => void>((end) => end());

  /** `mostBytes` is what a caller who releases most batches may leave to the garbage collector. */
  constructor(private readonly mostBytes: number) {}

  get allows(): boolean {
    return this.held < MOST_HELD || (this.sinceRelease < MOST_HELD && this.heldBytes < this.mostBytes);
  }

  /** Notes a batch that the caller gets, and gives the function to call at its release. */
  lend({ data }: Parcel, bytes: number): () => void {
    this.sinceRelease++;
    const buffer = buffersOf(data).find((each) => !isTransferable(each));
    const end = buffer && this.hold(bytes);
    if (end) this.forgotten.register(buffer, end, end);
    return this.onRelease(end);
  }

  // These two make their closures apart from `lend`, where they would keep the buffer alive.
  private hold(bytes: number): () => void {
    this.held++;
    this.heldBytes += bytes;
    return () => {
      this.held--;
      this.heldBytes -= bytes;
    };
  }

  private onRelease(end: (() => void) | undefined): () => void {
    return () => {
      this.sinceRelease = 0;
      if (end && this.forgotten.unregister(end)) end();
    };
  }
}
