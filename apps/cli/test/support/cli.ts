import { type ChildProcess, spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll } from 'vitest';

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

export const start = (...args: Argument[]) => spawn(process.execPath, [LAUNCHER, ...args.flat().map(String)]);

export const maskline = (...args: Argument[]) => finished(start(...args));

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
