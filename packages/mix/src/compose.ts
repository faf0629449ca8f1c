import { type Color, type Layer, place, type Sample, scaling, type Size, translation } from '@maskline/core';

/** Marks, by its identity, the padding that `place` adds. */
const PADDING: Color = [0, 0, 0];

/** Scales a sample, keeping its aspect ratio, until it just fits a size. The shorter side is rounded up. */
export function scaleToFit(sample: Sample, bounds: Size, antialias?: boolean): Sample {
  const width = Math.min(Math.ceil((sample.width * bounds.height) / sample.height), bounds.width);
  const height = Math.min(Math.ceil((sample.height * bounds.width) / sample.width), bounds.height);
  // A sample that already fits still takes the setting, for a later warp.
  if (width === sample.width && height === sample.height && antialias === undefined) return sample;
  return place(sample, scaling(width / sample.width, height / sample.height), { width, height }, { antialias });
}

/** Puts a sample on a canvas with no padding around it, so that what lies beneath shows. */
export function placeBare(sample: Sample, left: number, top: number, canvas: Size): Sample {
  const placed = place(sample, translation(left, top), canvas, { fill: PADDING });
  return { ...placed, layers: placed.layers.filter((layer) => layer.kind !== 'fill' || layer.color !== PADDING) };
}

/** One sample with these layers and the instances of all parts. The first part is the primary image. */
export function combine(parts: readonly Sample[], layers: readonly Layer[]): Sample {
  return {
    ...parts[0],
    layers,
    instances: parts.flatMap(({ instances }) => instances),
    keypointCount: Math.max(...parts.map(({ keypointCount }) => keypointCount)),
  };
}
