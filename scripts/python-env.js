// The Python environment in which the peers run. MASKLINE_VENV moves it, so that checkouts can share one.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const windows = process.platform === 'win32';
const venv = process.env.MASKLINE_VENV ?? fileURLToPath(new URL('../.venv', import.meta.url));

export const systemPython = windows ? 'python' : 'python3';

/** @type {() => string} */
export const venvPython = () => join(venv, windows ? 'Scripts/python.exe' : 'bin/python');

/**
 * Makes the environment if it is missing, and installs requirements files into it.
 * @param {string[]} files
 */
export function installRequirements(files) {
  /** @type {(command: string, ...args: string[]) => unknown} */
  const run = (command, ...args) => execFileSync(command, args, { stdio: 'inherit' });
  if (!existsSync(venvPython())) run(systemPython, '-m', 'venv', venv);
  // uv installs torch in a fraction of pip's time. It is pinned, since its flags change between minor versions.
  run(venvPython(), '-m', 'pip', 'install', '--quiet', 'uv==0.13.15');
  const excludes = fileURLToPath(new URL('python-excludes.txt', import.meta.url));
  const lists = [...files.flatMap((file) => ['--requirement', file]), '--excludes', excludes];
  run(venvPython(), '-m', 'uv', 'pip', 'install', '--system-certs', '--quiet', ...lists);
}

if (process.argv[1] === fileURLToPath(import.meta.url)) installRequirements(process.argv.slice(2));
