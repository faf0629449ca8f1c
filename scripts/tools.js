import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createRequire } from 'node:module';
import { checkout } from './workspaces.js';

const { resolve } = createRequire(import.meta.url);

/** This process's NODE_OPTIONS, with what makes a Node of a few seconds cheaper. */
export function shortRunOptions() {
  const [given, preload] = [process.env.NODE_OPTIONS ?? '', `--require ${JSON.stringify(resolve('./short-runs.cjs'))}`];
  return given.includes(preload) ? given : `${given} ${preload}`.trim();
}

/**
 * Runs Node in the checkout, and says whether it succeeded.
 * @param {string[]} args
 */
async function node(...args) {
  const child = spawn(process.execPath, args, {
    cwd: checkout,
    env: { ...process.env, NODE_OPTIONS: shortRunOptions(), TURBO_TELEMETRY_DISABLED: '1' },
    // stdout is kept for the command that asked for a build, such as `npm pack --json`.
    stdio: ['ignore', process.stderr, process.stderr],
  });
  const [status] = await once(child, 'close');
  return status === 0;
}

/** @param {string[]} args */
export const tsc = (...args) => node('--max-semi-space-size=64', resolve('typescript/bin/tsc'), ...args);

/** @param {string[]} args */
export const turbo = (...args) => node(resolve('turbo/bin/turbo'), 'run', ...args);
