import type { Box } from '@maskline/core';
import { boxArea } from '@maskline/core/plugin';

/** The share of `box` that lies in `cover`. */
export function shareCovered(box: Box, cover: Box): number {
  const width = Math.min(box[2], cover[2]) - Math.max(box[0], cover[0]);
  const height = Math.min(box[3], cover[3]) - Math.max(box[1], cover[1]);
  return width > 0 && height > 0 ? (width * height) / boxArea(box) : 0;
}
