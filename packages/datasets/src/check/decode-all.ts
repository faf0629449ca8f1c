import { createSample, type EncodedPicture, MAX_PIXELS, place, translation } from '@maskline/core';
import { decode, decodeSample } from '@maskline/pixels';

const PIECE = { width: 4096, height: 4096 };

/** Rejects if any of a picture's pixels cannot be read. One that is too large to decode whole is read piece by piece. */
export async function decodeAll(picture: EncodedPicture): Promise<void> {
  if (picture.width * picture.height <= MAX_PIXELS) return void (await decode(picture));
  const whole = createSample({ picture });
  for (let top = 0; top < picture.height; top += PIECE.height) {
    for (let left = 0; left < picture.width; left += PIECE.width) {
      const release = await decodeSample(place(whole, translation(-left, -top), PIECE));
      release();
    }
  }
}
