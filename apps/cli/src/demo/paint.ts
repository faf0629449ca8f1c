import { createRandom, type Size } from '@maskline/core';
import type { Scene, Thing } from './scenes.js';

/** The top of the sky, the horizon, and the hills. */
const PALETTES = [
  ['#a9d6f5', '#f2f9fd', '#9cc79a'],
  ['#ffd9b8', '#fff6e6', '#d9bf8c'],
  ['#cfc8f0', '#fbeff4', '#9db8c9'],
];

/** A scene as an SVG document. */
export function paintScene(scene: Scene): string {
  const { id, width, height, things } = scene;
  const [sky, horizon, land] = PALETTES[id % PALETTES.length];
  const random = createRandom('demo hills', id);
  const hills = [0.55, 0.7, 0.82].map((level) => hill(scene, level, random.between(-0.2, 0.2), land));
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}">`,
    `<linearGradient id="sky" x2="0" y2="0.7"><stop stop-color="${sky}"/><stop offset="1" stop-color="${horizon}"/>`,
    `</linearGradient><rect width="${width}" height="${height}" fill="url(#sky)"/>`,
    ...hills,
    ...things.map(paintThing),
    '</svg>',
  ].join('');
}

function hill({ width, height }: Size, level: number, swell: number, color: string): string {
  const ridge = `M0 ${level}Q0.25 ${level + swell} 0.5 ${level}T1 ${level}V1H0Z`;
  return `<path transform="scale(${width} ${height})" d="${ridge}" fill="${color}" fill-opacity="0.5"/>`;
}

function paintThing({ shape, places, color }: Thing): string {
  const { parts, hole, detail = '' } = shape;
  const cutOut = hole ? `M${hole.join(' ')}Z` : '';
  const body = parts.map((part) => `<path d="M${part.join(' ')}Z${cutOut}"/>`).join('') + detail;
  const copies = places.map(([a, b, x, c, d, y]) => `<g transform="matrix(${a} ${c} ${b} ${d} ${x} ${y})">${body}</g>`);
  return `<g fill="${color}" fill-rule="evenodd">${copies.join('')}</g>`;
}
