import { expectInteger, expectNoOtherOptions, transform, type Transform } from '@maskline/core';
import { mapPixels } from '@maskline/pixels';

export interface SensorNoiseOptions {
  /** The most that a level moves, up or down. Default 8. */
  readonly levels?: number;
}

/** Adds uniform noise to each channel of each pixel. */
export function sensorNoise({ levels = 8, ...unknown }: SensorNoiseOptions = {}): Transform {
  expectNoOtherOptions('sensorNoise', unknown);
  expectInteger('sensorNoise', 'levels', levels, 0, 255);
  return transform('sensorNoise', (sample, random) =>
    mapPixels(sample, (picture) => {
      const { data } = picture;
      for (let i = 0; i < data.length; i++) {
        data[i] = Math.min(Math.max(data[i] + random.integer(-levels, levels), 0), 255);
      }
      return picture;
    }),
  );
}
