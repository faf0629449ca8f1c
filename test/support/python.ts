import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { venvPython } from '../../scripts/python-env.js';

const peers = fileURLToPath(new URL('../../peers', import.meta.url));

/** On PYTHONPATH, it makes a Python of a few seconds cheaper. */
export const SHORT_RUNS = fileURLToPath(new URL('../../scripts/short-runs', import.meta.url));

/** Runs `peers/<script>` with JSON on its standard input, and parses the JSON that it prints. */
export function runPeer(script: string, input: unknown = null, args: string[] = []) {
  const output = execFileSync(venvPython(), [script, ...args], {
    cwd: peers,
    env: { ...process.env, PYTHONPATH: SHORT_RUNS },
    input: JSON.stringify(input),
    maxBuffer: 2 ** 29,
    encoding: 'utf8',
  });
  return JSON.parse(output);
}
