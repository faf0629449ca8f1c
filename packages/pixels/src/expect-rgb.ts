import { badOption, type RawPicture } from '@maskline/core';

export function expectRgb(stage: string, { width, height, data }: RawPicture): void {
  if (data.length === width * height * 3) return;
  throw badOption(stage, 'data.length', `${width * height * 3} for ${width}x${height} RGB`, data.length);
}
