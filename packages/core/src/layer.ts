import type { Mesh } from '@maskline/masks';
import type { ErrorPlace } from './errors.js';
import { IDENTITY, type Matrix, type Size } from './geometry.js';
import type { Stencil } from './mask.js';
import { canvasOutline, type Outline } from './outline.js';
import type { Picture } from './picture.js';

/** Red, green and blue, from 0 to 255. */
export type Color = readonly [number, number, number];

/** A change to each pixel by itself, made after resampling. Each result is clamped to 0..255. */
export type ColorChange =
  | {
      readonly kind: 'linear';
      /** One row for each of red, green and blue: the weights of red, green and blue, then an offset in levels. */
      readonly matrix: readonly number[];
      /** After the matrix, each level, to the nearest 16th, becomes 255 x (level / 255) ^ gamma. Above 0. Default 1. */
      readonly gamma?: number;
    }
  | {
      readonly kind: 'hsv';
      /** Added to the hue, in turns. */
      readonly hueShift: number;
      readonly saturationGain: number;
      readonly valueGain: number;
      /** Added after the gain, on a scale from 0 to 1. Grey has no hue, and stays grey. Default 0. */
      readonly saturationShift?: number;
      /** Added after the gain, on a scale from 0 to 1. Default 0. */
      readonly valueShift?: number;
    };

interface LayerBase {
  /** Where the layer shows, in the sample's coordinates. */
  readonly clip: Outline;
  readonly colors: readonly ColorChange[];
  /** If given, the layer shows only on these masks. */
  readonly alpha?: Stencil;
  /** From 0 to 1. Default 1. */
  readonly opacity?: number;
  /**
   * What a class map makes of it. `fill` is ignored, as a fill layer is by default. An `overlay` leaves what lies
   * beneath it labelled as it was.
   */
  readonly role?: 'fill' | 'overlay';
}

/** The layers that a picture was rendered from, without their pixels. With no parts, all of it is image. */
export interface Footprint extends Size {
  readonly parts?: readonly FootprintPart[];
  /** The warp that followed. */
  readonly mesh?: Mesh;
}

/** A group if it has `parts`, a picture if it has that, and else a fill. */
export interface FootprintPart extends Pick<LayerBase, 'clip' | 'alpha'> {
  readonly opaque: boolean;
  readonly parts?: readonly FootprintPart[];
  readonly picture?: { readonly matrix: Matrix; readonly footprint: Footprint };
}

export interface PictureLayer extends LayerBase {
  readonly kind: 'picture';
  readonly picture: Picture;
  /** From the picture to the sample. */
  readonly matrix: Matrix;
  /** The part of the picture that filter taps may read, in its own coordinates. */
  readonly window: Outline;
  readonly antialias: boolean;
  /** The image that the picture belongs to, for errors. In a mix it may be a partner. */
  readonly origin?: ErrorPlace;
  /** For a picture that was rendered, so that the fill in it stays known as fill. */
  readonly footprint?: Footprint;
}

export interface FillLayer extends LayerBase {
  readonly kind: 'fill';
  readonly color: Color;
}

/** Layers that are painted together before the group's colours, alpha and opacity apply. */
export interface GroupLayer extends LayerBase {
  readonly kind: 'group';
  readonly layers: readonly Layer[];
}

export type Layer = PictureLayer | FillLayer | GroupLayer;

export function pictureLayer(picture: Picture): PictureLayer {
  const whole = canvasOutline(picture);
  return { kind: 'picture', picture, matrix: IDENTITY, clip: whole, window: whole, antialias: true, colors: [] };
}
