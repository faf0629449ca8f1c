/** Pixels that nobody is using. They stay valid until their memory is wanted, and `forget` is called then. */
export interface IdlePixels {
  readonly buffer: ArrayBuffer;
  forget(): void;
}

/** Two batches of mosaics of COCO-sized images. */
const MAX_IDLE_BYTES = 96 * 2 ** 20;

/** Sizes are rounded up to this, so that a buffer fits the next image of about its size. */
const SIZE_STEP = 2 ** 18;

/** Oldest first. */
const idle: IdlePixels[] = [];
let idleBytes = 0;

/** Gives memory for a decoder to fill. It may hold anything. */
export type AllocatePixels = (byteLength: number) => Uint8Array;

export const freshPixels: AllocatePixels = (byteLength) => new Uint8Array(Buffer.allocUnsafeSlow(byteLength).buffer);

/** Reuse saves the page faults, a seventh of a decode. */
export function takePixels(byteLength: number): Uint8Array {
  const fits = ({ buffer }: IdlePixels): boolean =>
    buffer.byteLength >= byteLength && buffer.byteLength <= 4 * (byteLength + SIZE_STEP);
  const found = idle.findLast(fits);
  if (found) evict(found);
  const buffer = found?.buffer ?? Buffer.allocUnsafeSlow(Math.ceil(byteLength / SIZE_STEP) * SIZE_STEP).buffer;
  return new Uint8Array(buffer, 0, byteLength);
}

export function markIdle(pixels: IdlePixels): void {
  idle.push(pixels);
  idleBytes += pixels.buffer.byteLength;
  while (idleBytes > MAX_IDLE_BYTES) evict(idle[0]);
}

export function markUsed(pixels: IdlePixels): void {
  const index = idle.indexOf(pixels);
  if (index < 0) return;
  idle.splice(index, 1);
  idleBytes -= pixels.buffer.byteLength;
}

function evict(pixels: IdlePixels): void {
  markUsed(pixels);
  pixels.forget();
}
