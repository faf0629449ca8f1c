import { collator } from '@maskline/collate';
import { definePipeline, type Transform } from '@maskline/core';
import { affine, flip, multiCrop, randomCrop, scaleJitter } from '@maskline/crop-jitter';
import { mosaic } from '@maskline/mix';
import { IMAGENET, normalize } from '@maskline/normalize';
import { hsvGains } from '@maskline/photometric';
import { letterbox, resize, resizeShortestEdge } from '@maskline/resize-chunked';
import { identity, pipe } from 'rxjs';

const GEOMETRIES: Record<string, Transform> = {
  'mask-rcnn': pipe(flip(), resizeShortestEdge({ size: 800, maxSize: 1333 })),
  lsj: pipe(flip(), scaleJitter({ size: 1024, range: [0.1, 2] }), randomCrop({ size: 1024 })),
  square: pipe(flip(), resize({ size: 550 })),
  mosaic: pipe(
    // Not antialiased, like the OpenCV loader that it runs beside.
    mosaic({ size: 640, antialias: false }),
    affine({
      size: 640,
      rotate: [-10, 10],
      scale: [0.5, 1.5],
      translateX: [-0.1, 0.1],
      translateY: [-0.1, 0.1],
      fill: 114,
    }),
    hsvGains(),
    flip(),
  ),
  crops: multiCrop({ count: 16, size: 224 }),
  tiles: identity,
  photos: pipe(flip(), letterbox({ size: 640 })),
};

export default definePipeline<{ geometry: string; bytes?: boolean }>(({ geometry, bytes = false }) => ({
  transforms: pipe(GEOMETRIES[geometry], bytes ? identity : normalize(IMAGENET)),
  collate: collator({ stride: geometry === 'mask-rcnn' ? 32 : 1 }),
}));
