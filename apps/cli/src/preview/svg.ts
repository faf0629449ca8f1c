import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { writing } from '@maskline/loader/engine';
import { printable } from '../output/terminal.js';

const escapeXml = (text: string): string => text.replace(/[<>&"']/g, (character) => `&#${character.charCodeAt(0)};`);

export const FONT_SIZE = 11;

/** The font is monospaced, so that a text's width is known without it. */
const LETTER_WIDTH = 0.603 * FONT_SIZE;

/** It has Latin, Greek and Cyrillic. Other scripts come from other fonts, and get twice the room. */
const widthOf = (letter: string): number => (letter < '\u0530' || letter === '…' ? 1 : 2) * LETTER_WIDTH;

export const textWidth = (text: string): number => [...text].reduce((sum, letter) => sum + widthOf(letter), 0);

/** A text that is safe to show, with its middle left out if it is too wide: the ends tell most. */
export function fitText(text: string, width: number): string {
  const letters = [...printable(text)];
  if (textWidth(letters.join('')) <= width) return letters.join('');
  const [start, end]: string[][] = [[], []];
  for (let room = width - LETTER_WIDTH; ;) {
    const [taken, letter] = start.length > end.length ? [end, letters.pop()] : [start, letters.shift()];
    if (!letter || (room -= widthOf(letter)) < 0) return `${start.join('')}…${end.reverse().join('')}`;
    taken.push(letter);
  }
}

/** One line from `fitText`, which may be a user's, with its baseline at y. */
export const svgText = (text: string, x: number, y: number, color: string): string =>
  `<text x="${x}" y="${y}" font-family="DejaVu Sans Mono" font-size="${FONT_SIZE}" fill="${color}">${escapeXml(text)}</text>`;

/**
 * Adds the font that this package brings to the machine's own, since containers often have none.
 * Fontconfig reads its settings once, so the process's first SVG must be drawn inside `work`.
 */
export async function withBundledFont<T>(work: () => Promise<T>): Promise<T> {
  const fonts = dirname(createRequire(import.meta.url).resolve('dejavu-fonts-ttf/ttf/DejaVuSansMono.ttf'));
  const own = process.env.FONTCONFIG_FILE ?? '/etc/fonts/fonts.conf';
  const folder = await writing(tmpdir(), () => mkdtemp(join(tmpdir(), 'maskline-fonts-')));
  try {
    const settings = [
      `<include ignore_missing="yes">${escapeXml(own)}</include>`,
      `<dir>${escapeXml(fonts)}</dir>`,
      `<cachedir>${escapeXml(folder)}</cachedir>`,
    ];
    const file = join(folder, 'fonts.conf');
    await writing(file, () => writeFile(file, `<fontconfig>${settings.join('')}</fontconfig>`));
    process.env.FONTCONFIG_FILE = file;
    return await work();
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
