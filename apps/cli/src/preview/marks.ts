// An image's labels as SVG.
import type { Box, Category, Size } from '@maskline/core';
import { type Runs, traceBorders } from '@maskline/masks';
import { distinctColor } from '../drawing/palette.js';
import type { Figure } from './figures.js';
import { drawNames, type Named } from './names.js';
import { deepestPoint, STRIPES, unlabelled } from './regions.js';

export const PANEL_SIZES = [64, 4096] as const;

export interface Look {
  /** A panel's longer side. */
  readonly panelSize: number;
  readonly colorBy: 'class' | 'instance';
  /** No tint, and no box around a mask. */
  readonly outlines: boolean;
}

export interface Style extends Look {
  readonly categories: readonly Category[];
  /** Off for a dataset of boxes, whose masks would be filled boxes. */
  readonly masks?: boolean;
  /** Off where a panel is too small for them. */
  readonly names?: boolean;
}

/** A panel, and its pixels for each of the canvas's, across and down. */
interface Frame extends Size {
  readonly scale: readonly [number, number];
  readonly maskStride: number;
}

const TINT = 0.35;

/** Around a smaller mask, a box would only smear it. */
const SMALLEST_BOXED = 16;

export function drawMarks(figures: readonly Figure[], frame: Frame, style: Style, hasRegions: boolean): string {
  const scaled = (values: ArrayLike<number>, factor = 1): number[] =>
    Array.from(values, (value, i) => Math.round(value * factor * frame.scale[i % 2] * 100) / 100);
  const pathOf = (mask: Runs): string =>
    traceBorders(mask)
      .map((loop) => `M${scaled(loop, frame.maskStride).join(' ')}Z`)
      .join('');
  const [fills, lines]: string[][] = [[], []];
  const named = figures.flatMap((figure, position): Named[] => {
    const { label, crowd, stuff, corners, keypoints } = figure;
    const mask = style.masks === false ? undefined : figure.mask;
    const category = style.categories[label] as Category | undefined;
    const color = `rgb(${distinctColor(style.colorBy === 'class' ? Math.max(label, 0) : position).join()})`;
    const name = `${category?.name ?? label}${crowd ? ' (crowd)' : ''}`;
    const stroke = `stroke="${color}"${crowd ? ' stroke-dasharray="4 3"' : ''}`;
    if (mask)
      fills.push(`<path d="${pathOf(mask)}" fill="${color}" fill-opacity="${style.outlines ? 0 : TINT}" ${stroke}/>`);
    if (stuff) {
      const point = mask && deepestPoint(mask);
      return point ? [{ name, color, box: scaled([...point, ...point], frame.maskStride), isRegion: true }] : [];
    }
    const box = scaled(figure.box);
    const [x1, y1, x2, y2] = box as unknown as Box;
    if (corners || !mask || (!style.outlines && Math.max(x2 - x1, y2 - y1) >= SMALLEST_BOXED)) {
      const points = corners ? scaled(corners) : [x1, y1, x2, y1, x2, y2, x1, y2];
      lines.push(`<polygon points="${points.join(' ')}" fill="none" ${stroke}/>`);
    }
    if (keypoints) lines.push(drawKeypoints(keypoints, frame, category));
    return [{ name, color, box }];
  });
  const gaps = hasRegions && style.masks !== false ? unlabelled(figures) : undefined;
  const stripes = gaps ? `${STRIPES}<path d="${pathOf(gaps)}" fill="url(#stripes)"/>` : '';
  return [stripes, ...fills, ...lines, style.names === false ? '' : drawNames(named, frame)].join('');
}

function drawKeypoints(keypoints: ArrayLike<number>, { scale }: Frame, category?: Category): string {
  const points = Array.from({ length: keypoints.length / 3 }, (_, point) =>
    keypoints[3 * point + 2] > 0
      ? { x: keypoints[3 * point] * scale[0], y: keypoints[3 * point + 1] * scale[1] }
      : undefined,
  );
  const bones = (category?.skeleton ?? []).map(([from, to]) => {
    const [a, b] = [points[from], points[to]];
    return a && b ? `<path d="M${a.x} ${a.y}L${b.x} ${b.y}" stroke="#fff"/>` : '';
  });
  const dots = points.map((point, index) => {
    const color = sideColor(category?.keypoints?.[index] ?? '');
    return point
      ? `<circle cx="${point.x}" cy="${point.y}" r="2.5" fill="${color}" stroke="#111" stroke-width="0.6"/>`
      : '';
  });
  return [...bones, ...dots].join('');
}

/** Left is green and right is orange, so that a mirror that did not swap them shows. */
function sideColor(name: string): string {
  if (/left/i.test(name)) return '#2f4';
  return /right/i.test(name) ? '#f80' : '#fff';
}
