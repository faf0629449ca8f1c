import type { Box } from '@maskline/core';
import type { Shrink } from '@maskline/pixels';
import { thread } from '../dist/this-thread.js';

/** Our own JPEG decoder alone: undefined for a file that it leaves to the platform. */
export const decodeBaseline = (bytes: Uint8Array, shrink: Shrink, part?: Box) =>
  thread.jpeg.decode(bytes, shrink, (byteLength) => new Uint8Array(byteLength), part);
