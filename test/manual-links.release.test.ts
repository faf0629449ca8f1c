import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import { checkout } from '../scripts/workspaces.js';
import { anchorsOf, linksOf } from './support/release/markdown.js';
import { sourceFiles } from './support/release/projects.js';

const pages = (await sourceFiles(checkout)).filter((path) => path.endsWith('.md'));
const read = (path: string) => readFileSync(join(checkout, path), 'utf8');

function leadsSomewhere(page: string, link: string): boolean {
  const [path, anchor] = link.split('#');
  const target = path ? join(dirname(page), path) : page;
  return existsSync(join(checkout, target)) && (!anchor || anchorsOf(read(target)).includes(anchor));
}

it('has no link to a file or a heading that is not there', () => {
  const links = pages.flatMap((page) => linksOf(read(page)).map((link) => ({ page, link })));
  expect(links.length).toBeGreaterThan(100);
  expect(links.filter(({ page, link }) => !leadsSomewhere(page, link))).toEqual([]);
});

it('lists every page of the manual in the README', () => {
  const listed = linksOf(read('README.md'));
  expect(pages.filter((page) => page.startsWith('docs/') && !listed.includes(page))).toEqual([]);
});
