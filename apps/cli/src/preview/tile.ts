import { applyTransform, type BatchData, type Color, createSample, type RawPicture, scaling } from '@maskline/core';
import type { Category, Size } from '@maskline/core';
import { createRuns, toBitmap, warpRuns } from '@maskline/masks';
import { denormalize } from '@maskline/normalize';
import { render } from '@maskline/pixels';
import { resize } from '@maskline/resize-chunked';
import { drawBox } from './boxes.js';
import { hatchUnlabelled, nameInside, regionColor } from './regions.js';
import { FONT_SIZE, svgText } from './svg.js';

/** The batch format that tiles are drawn from, whatever the pipeline's own. */
export const TILE_FORMAT = { masks: 'rle', maskStride: 1, boxes: 'xyxy', labels: 'index', classMap: false } as const;

export const TILE_SIDE = 320;

/** One image with its masks painted on, and its other labels as SVG in its own coordinates. */
export interface Tile {
  readonly picture: RawPicture;
  readonly marks: string;
}

export interface TileStyle {
  readonly categories: readonly Category[];
  /** Off for a dataset of boxes, whose masks would be filled boxes. */
  readonly masks: boolean;
}

const COLORS: readonly Color[] = [
  [255, 64, 64],
  [0, 200, 255],
  [255, 214, 0],
  [64, 255, 96],
  [255, 96, 255],
  [255, 150, 32],
  [128, 144, 255],
  [0, 255, 210],
  [255, 160, 180],
  [190, 255, 64],
];

const MASK_OPACITY = 0.35;

/** On a crowded image, names for all would hide it. Things and stuff each get this many. */
const MOST_NAMED = 30;

export const fitTile = ({ width, height }: Size): Size => {
  const scale = TILE_SIDE / Math.max(width, height);
  return { width: Math.max(Math.round(width * scale), 1), height: Math.max(Math.round(height * scale), 1) };
};

export async function drawTile(batch: BatchData, image: number, { categories, masks }: TileStyle): Promise<Tile> {
  const full = denormalize(batch, image);
  const [fitted] = await applyTransform(resize({ size: fitTile(full) }), createSample({ picture: full }));
  const picture = await render(fitted);
  const scale = [picture.width / full.width, picture.height / full.height] as const;

  const [first, end] = batch.offsets.data.subarray(image);
  const [shapes, thingNames, stuffNames]: string[][] = [[], [], []];
  const labelled = batch.stuff && new Uint8Array(picture.width * picture.height);
  for (let instance = first; instance < end; instance++) {
    const label = batch.labels.data[instance];
    const category = categories[label] as Category | undefined;
    const [stuff, crowd] = [batch.stuff?.data[instance] === 1, batch.crowd.data[instance] === 1];
    const name = `${category?.name ?? label}${crowd ? ' (crowd)' : ''}`;
    const color = stuff ? regionColor(label) : COLORS[label % COLORS.length];
    const css = `rgb(${color.join(',')})`;
    if (masks) {
      const mask = maskOf(batch, instance, scale, picture);
      paintMask(picture, mask, color);
      if (labelled) mask.forEach((bit, at) => (labelled[at] |= bit));
      if (stuff && stuffNames.length < MOST_NAMED) stuffNames.push(nameInside(name, mask, picture, css));
    }
    if (stuff) continue;
    const { outline, corner } = drawBox(batch, instance, scale, picture);
    shapes.push(`${outline} fill="none" stroke="${css}"${crowd ? ' stroke-dasharray="4 3"' : ''}/>`);
    shapes.push(drawKeypoints(batch, instance, scale, category));
    if (thingNames.length < MOST_NAMED) {
      thingNames.push(svgText(name, corner[0] + 2, Math.max(corner[1] - 3, FONT_SIZE), css, '#111'));
    }
  }
  if (labelled) hatchUnlabelled(picture, labelled);
  return { picture, marks: [...shapes, ...thingNames, ...stuffNames].join('') };
}

type Scale = readonly [number, number];

function maskOf({ maskRuns, maskOffsets, format }: BatchData, instance: number, scale: Scale, size: Size): Uint8Array {
  const counts = maskRuns?.data.subarray(maskOffsets?.data[instance], maskOffsets?.data[instance + 1]) ?? [];
  return toBitmap(warpRuns(createRuns(counts, format.canvas), scaling(...scale), size));
}

/** A tint with a solid edge. */
function paintMask({ data, width }: RawPicture, mask: Uint8Array, color: Color): void {
  for (let at = mask.indexOf(1); at >= 0; at = mask.indexOf(1, at + 1)) {
    const inside = mask[at - 1] && mask[at + 1] && mask[at - width] && mask[at + width];
    const opacity = inside ? MASK_OPACITY : 1;
    for (let channel = 0; channel < 3; channel++) {
      data[3 * at + channel] += opacity * (color[channel] - data[3 * at + channel]);
    }
  }
}

function drawKeypoints({ keypoints }: BatchData, instance: number, scale: Scale, category?: Category): string {
  if (!keypoints) return '';
  const count = keypoints.dims[1];
  const points = Array.from({ length: count }, (_, point) => {
    const [x, y, flag] = keypoints.data.subarray(3 * (instance * count + point));
    return flag > 0 ? { x: x * scale[0], y: y * scale[1] } : undefined;
  });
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
