import { type ChildProcess, spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, vi } from 'vitest';

export const LAUNCHER = fileURLToPath(new URL('../../bin/maskline.cjs', import.meta.url));

export const pipelineFile = (name: string) => fileURLToPath(new URL(name, import.meta.url));

export interface Outcome {
  status: number | null;
  signal: string | null;
  stdout: string;
  stderr: string;
}

export function finished(child: ChildProcess): Promise<Outcome> {
  const output = { stdout: '', stderr: '' };
  child.stdout?.on('data', (chunk) => (output.stdout += chunk));
  child.stderr?.on('data', (chunk) => (output.stderr += chunk));
  return new Promise((resolve) => child.on('close', (status, signal) => resolve({ status, signal, ...output })));
}

type Argument = string | number | readonly string[];

/** A real process, for what needs one: signals, pipes, limits and races. */
export const start = (...args: Argument[]) => spawn(process.execPath, [LAUNCHER, ...args.flat().map(String)]);

/** Starts Node by way of a small process, since Linux counts the parent's memory in a child's `maxRSS`. */
export function startApart(args: readonly string[]) {
  const relay = 'child_process.spawnSync(process.execPath, process.argv.slice(1), { stdio: "inherit" }).status ?? 1';
  return spawn(process.execPath, ['--eval', `process.exitCode = ${relay}`, '--', ...args]);
}

/** Runs a command in this process, so only one at a time. */
export async function maskline(...args: Argument[]): Promise<Outcome> {
  // Not at the top: many test files want only a scratch folder from here.
  const { runProgram } = await import('../../dist/program.js');
  if (vi.isMockFunction(process.stdout.write)) throw new Error('A command is running: use `start` for a second one');
  const output = { stdout: '', stderr: '' };
  const spies = (['stdout', 'stderr'] as const).map((name) =>
    vi.spyOn(process[name], 'write').mockImplementation((chunk) => ((output[name] += chunk), true)),
  );
  // `preview` points this at a file that it then removes.
  vi.stubEnv('FONTCONFIG_FILE', process.env.FONTCONFIG_FILE);
  try {
    const status = await runProgram(args.flat().map(String));
    return { status, signal: null, ...output };
  } finally {
    for (const spy of spies) spy.mockRestore();
    vi.unstubAllEnvs();
  }
}

/** Runs a command that must succeed, and gives what it prints with `--json`. */
export async function masklineJson(...args: Argument[]) {
  const { status, stdout, stderr } = await maskline(...args, '--json');
  if (status !== 0) throw new Error(`exit status ${status}: ${stderr}`);
  return JSON.parse(stdout);
}

export const words = (text: string) => text.split(' ');

/** Gives paths in a folder that is removed after the test file. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'maskline-test-'));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  return (...parts: string[]) => join(folder, ...parts);
}

/** Each file's name and hash, hidden ones included. */
export const hashFolder = (folder: string) =>
  Object.fromEntries(
    readdirSync(folder).map((name) => [
      name,
      createHash('sha256')
        .update(readFileSync(join(folder, name)))
        .digest('hex'),
    ]),
  );

export async function until(condition: () => boolean, child: ChildProcess) {
  while (!condition() && child.exitCode === null) await new Promise((resolve) => setTimeout(resolve, 2));
}
