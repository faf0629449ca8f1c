import { mkdir, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { MasklineError } from '@maskline/core';
import { writing } from '@maskline/loader/engine';
import { say } from './output/terminal.js';

const OWNER_FILE = '.maskline-rank';

export const batchFileName = (step: number): string => `batch-${String(step).padStart(6, '0')}.safetensors`;

interface Writer {
  readonly rank: number;
  readonly worldSize: number;
  readonly resumes: boolean;
}

/** Makes the folder for `run --out`. All ranks use the same file names, so the first to come claims it. */
export async function prepareBatchFolder(folder: string, { rank, worldSize, resumes }: Writer): Promise<void> {
  await writing(folder, () => mkdir(folder, { recursive: true }));
  const [ownerFile, self] = [join(folder, OWNER_FILE), `rank ${rank}`];
  if (worldSize > 1) await writing(ownerFile, () => claim(ownerFile, self));
  const names = await readdir(folder);
  const owner = names.includes(OWNER_FILE) ? await readFile(ownerFile, 'utf8') : self;
  if (owner !== self) {
    const reason = `the folder holds the batches of ${owner || 'another rank'}; give each rank its own --out`;
    throw new MasklineError('OUTPUT_EXISTS', reason, { file: folder, kind: 'usage' });
  }
  const earlier = names.filter((name) => /^batch-\d+\.safetensors$/.test(name)).length;
  if (earlier > 0 && !resumes) {
    say(`warning: ${folder} holds ${earlier} batches of an earlier run; those with the same step will be replaced`);
  }
}

async function claim(ownerFile: string, owner: string): Promise<void> {
  try {
    await writeFile(ownerFile, owner, { flag: 'wx' });
  } catch (error) {
    const { code, syscall } = error as NodeJS.ErrnoException;
    if (code === 'EEXIST') return;
    // An empty file would keep every rank out.
    if (syscall !== 'open') await rm(ownerFile, { force: true });
    throw error;
  }
}
