import { MasklineError, MAX_PIXELS } from '@maskline/core';
import { encodeImage } from '@maskline/pixels';
import type { Panel } from './panel.js';
import { fitText, svgText } from './svg.js';

/** Panels that belong side by side, and smaller ones for a row beneath them. */
export interface Group {
  readonly panels: readonly Panel[];
  readonly partners?: readonly Panel[];
}

/** As many groups as fit in this share a row. */
const ROW_WIDTH = 1400;
const CAPTION_HEIGHT = 18;
const GAP = 6;
const MARGIN = 16;
const BACKGROUND_LEVEL = 32;

const PARTNERS_UNDER_A_PANEL = 3;

export const partnerSize = (panelSize: number): number => Math.floor((panelSize + GAP) / PARTNERS_UNDER_A_PANEL) - GAP;

/** Before anything is drawn. Partners take less than a third panel would. */
export function expectSheetFits(panels: number, panelSize: number): void {
  if (1.5 * panels * panelSize ** 2 <= MAX_PIXELS / 2) return;
  const reason = `${panels} panels of ${panelSize} pixels make too large a picture; ask for fewer images, or smaller panels`;
  throw new MasklineError('TOO_MANY_PIXELS', reason, { stage: 'preview', kind: 'usage' });
}

/** Lays the groups out as a PNG. */
export function drawSheet(groups: readonly Group[], panelSize: number): Promise<Uint8Array> {
  const groupWidth = groups[0].panels.length * (panelSize + GAP) - GAP + MARGIN;
  const columns = Math.min(Math.max(Math.floor(ROW_WIDTH / groupWidth), 1), groups.length);
  const placed: { panel: Panel; left: number; top: number; side: number }[] = [];
  /** Gives the bottom. */
  const placeRows = (panels: readonly Panel[], left: number, start: number, side: number, inRow: number): number => {
    let bottom = start;
    for (let first = 0; first < panels.length; first += inRow) {
      const [row, top] = [panels.slice(first, first + inRow), bottom + CAPTION_HEIGHT];
      placed.push(...row.map((panel, column) => ({ panel, left: left + column * (side + GAP), top, side })));
      bottom = top + Math.max(...row.map(({ picture }) => picture.height));
    }
    return bottom;
  };
  let height = MARGIN / 2;
  for (let first = 0; first < groups.length; first += columns) {
    const bottoms = groups.slice(first, first + columns).map(({ panels, partners = [] }, column) => {
      const left = MARGIN + column * groupWidth;
      const below = placeRows(panels, left, height, panelSize, panels.length);
      return placeRows(partners, left, below, partnerSize(panelSize), panels.length * PARTNERS_UNDER_A_PANEL);
    });
    height = Math.max(...bottoms) + MARGIN;
  }

  const width = MARGIN + columns * groupWidth;
  const data = new Uint8Array(width * height * 3).fill(BACKGROUND_LEVEL);
  const overlays = placed.map(({ panel: { picture, marks, caption }, left, top, side }) => {
    const rowBytes = 3 * picture.width;
    for (let y = 0; y < picture.height; y++) {
      data.set(picture.data.subarray(y * rowBytes, (y + 1) * rowBytes), 3 * ((top + y) * width + left));
    }
    // An inner picture cuts off what would run past the panel.
    const labels = `<svg x="${left}" y="${top}" width="${picture.width}" height="${picture.height}">${marks}</svg>`;
    return svgText(fitText(caption, side), left, top - 5, '#ddd') + labels;
  });
  const overlaySvg = `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}">${overlays.join('')}</svg>`;
  return encodeImage({ kind: 'raw', width, height, data }, { format: 'png', overlaySvg });
}
