// Why a pipeline's module could not be loaded, and where.
import { execFile } from 'node:child_process';
import { readdir, stat } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { stripVTControlCharacters } from 'node:util';
import { closest } from '@maskline/core/plugin';
import { isTypeScript } from './typescript.js';

const PARSE_TIMEOUT = 20_000;

const NEEDS_TSX = 'it is TypeScript that this Node cannot run; install tsx beside it: npm install --save-dev tsx';

export async function explainLoadFailure(cause: unknown, module?: URL): Promise<string> {
  const absence = module?.protocol === 'file:' ? await whyAbsent(fileURLToPath(module)) : undefined;
  if (absence) return absence;
  if (!(cause instanceof Error)) return String(cause);
  const { code } = cause as NodeJS.ErrnoException;
  const unknownSyntax = code === 'ERR_UNKNOWN_FILE_EXTENSION' || code === 'ERR_UNSUPPORTED_TYPESCRIPT_SYNTAX';
  if (unknownSyntax && module && isTypeScript(module)) return NEEDS_TSX;
  const stack = cause.stack ?? '';
  let place = headingOf(stack) ?? firstOwnFrame(stack);
  if (cause.name === 'SyntaxError' && module && !headingOf(stack)) place = (await findSyntaxError(module)) ?? place;
  const message = cause.message.replace(/\s*\n\s*/g, ' ');
  // A compiler's message names the place itself.
  return place === undefined || cause.name === 'TransformError' ? message : `${message}, at ${asPath(place)}`;
}

async function whyAbsent(path: string): Promise<string | undefined> {
  const found = await stat(path).catch(({ code }: NodeJS.ErrnoException) => code);
  if (typeof found === 'object') return found.isDirectory() ? 'it is a folder; name the file in it' : undefined;
  if (found !== 'ENOENT' && found !== 'ENOTDIR') return undefined;
  const near = closest(basename(path), await readdir(dirname(path)).catch(() => []));
  return `there is no such file${near ? `; did you mean ${near}?` : ''}`;
}

/** Node puts `file:line`, and that line of code, above the errors that it finds before running a module. */
const headingOf = (report: string): string | undefined => /^((?:file:|\/|\w:\\).*:\d+)\r?$/m.exec(report)?.[1];

function firstOwnFrame(stack: string): string | undefined {
  const frames = [...stack.matchAll(/^\s+at (?:.*? \(|async )?((?:file:|\/|\w:\\).*:\d+):\d+\)?$/gm)];
  const ownPackages = new URL('../../..', import.meta.url).href;
  return frames
    .map(([, place]) => place)
    .find((place) => !place.includes('node_modules') && !place.startsWith(ownPackages));
}

const asPath = (place: string): string => (place.startsWith('file:') ? fileURLToPath(place) : place);

/**
 * Node tells the line of an ES module's syntax error only as it exits. So another Node parses the module and its
 * imports, beside an import that cannot be linked, which keeps any of them from running.
 */
function findSyntaxError(module: URL): Promise<string | undefined> {
  const source = `import ${JSON.stringify(module.href)}; import { absent } from 'data:text/javascript,';`;
  return new Promise((resolve) => {
    execFile(
      process.execPath,
      ['--input-type=module', '--eval', source],
      { timeout: PARSE_TIMEOUT },
      (_, __, report) => {
        const place = headingOf(stripVTControlCharacters(report));
        resolve(place && !/\[eval\d*\]/.test(place) ? place : undefined);
      },
    );
  });
}
