import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { writing } from '@maskline/loader/engine';
import { printable } from '../output/terminal.js';

const escapeXml = (text: string): string => text.replace(/[<>&"']/g, (character) => `&#${character.charCodeAt(0)};`);

export const FONT_SIZE = 11;

/** Longer than any tile is wide. */
const LONGEST_TEXT = 80;

/** One line of text, which may be a user's, with its baseline at y. */
export function svgText(text: string, x: number, y: number, color: string, halo?: string): string {
  const shown = escapeXml(printable(text.slice(0, LONGEST_TEXT)));
  const line = (paint: string): string =>
    `<text x="${x}" y="${y}" font-family="DejaVu Sans, sans-serif" font-size="${FONT_SIZE}" ${paint}>${shown}</text>`;
  return (halo ? line(`stroke="${halo}" stroke-width="3" stroke-linejoin="round"`) : '') + line(`fill="${color}"`);
}

/**
 * Adds the font that this package brings to the machine's own, since containers often have none.
 * Fontconfig reads its settings once, so the process's first SVG must be drawn inside `work`.
 */
export async function withBundledFont<T>(work: () => Promise<T>): Promise<T> {
  const fonts = dirname(createRequire(import.meta.url).resolve('dejavu-fonts-ttf/ttf/DejaVuSans.ttf'));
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
