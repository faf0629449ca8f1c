// COCO's thresholds, sizes and list of figures.
import type { Settings } from './options.js';

export const LOWEST_THRESHOLD = 0.5;

/** As NumPy's `linspace` makes them: the ninth is 0.8999999999999999. */
export const THRESHOLDS = Array.from({ length: 10 }, (_, i) => (i < 9 ? i * ((0.95 - 0.5) / 9) + 0.5 : 0.95));

/** Likewise: 35 * 0.01 is above 35 / 100. */
export const RECALLS = Array.from({ length: 101 }, (_, i) => i * 0.01);

/** Areas, closed at both ends. */
export const SIZES = {
  all: [0, 1e10],
  small: [0, 32 ** 2],
  medium: [32 ** 2, 96 ** 2],
  large: [96 ** 2, 1e10],
} as const;

export type SizeName = keyof typeof SIZES;

export const fits = (area: number, size: (typeof SIZES)[SizeName]): boolean => area >= size[0] && area <= size[1];

export interface Figure {
  readonly name: string;
  readonly kind: 'AP' | 'AR';
  readonly size: SizeName;
  readonly maxDetections: number;
  /** An index into THRESHOLDS. Without it, the mean of all. */
  readonly threshold?: number;
}

/** In the order of pycocotools' `stats`. */
export function figuresOf({ type, maxDetections }: Settings): Figure[] {
  const sizes: SizeName[] = type === 'keypoints' ? ['medium', 'large'] : ['small', 'medium', 'large'];
  const whole = (kind: Figure['kind']): Figure => ({ name: kind, kind, size: 'all', maxDetections });
  const byThreshold = (kind: Figure['kind']): Figure[] => [
    whole(kind),
    { ...whole(kind), name: `${kind}50`, threshold: 0 },
    { ...whole(kind), name: `${kind}75`, threshold: 5 },
  ];
  const bySize = (kind: Figure['kind']): Figure[] =>
    sizes.map((size) => ({ ...whole(kind), name: kind + size[0], size }));
  const byCount = [1, 10].map((most) => ({ ...whole('AR'), name: `AR${most}`, maxDetections: most }));
  const recalls = type === 'keypoints' ? byThreshold('AR') : [...byCount, whole('AR')];
  return [...byThreshold('AP'), ...bySize('AP'), ...recalls, ...bySize('AR')];
}

/** A line of the table that pycocotools prints, which people and scripts know. */
export function tableLine({ kind, size, maxDetections, threshold }: Figure, value: number): string {
  const title = (kind === 'AP' ? 'Average Precision' : 'Average Recall').padEnd(18);
  const iou = (threshold === undefined ? '0.50:0.95' : THRESHOLDS[threshold].toFixed(2)).padEnd(9);
  const most = String(maxDetections).padStart(3);
  return ` ${title} (${kind}) @[ IoU=${iou} | area=${size.padStart(6)} | maxDets=${most} ] = ${threeDecimals(value)}`;
}

/** Python rounds a tie to the even digit. Only odd sixteenths are ties as doubles. */
function threeDecimals(value: number): string {
  return ((value * 16) % 2 === 1 ? (2 * Math.round(value * 500)) / 1000 : value).toFixed(3);
}
