import { join } from 'node:path';
import { stringifyJson } from '@maskline/core';
import { createLoader, type Loader, readCheckpoint, saveCheckpoint } from '@maskline/loader';
import { Command, Option } from 'commander';
import { writeBatchFile } from '../batch-file.js';
import { batchFileName, prepareBatchFolder } from '../batch-folder.js';
import { catchInterrupts } from '../interrupt.js';
import { describeFindings } from '../output/findings.js';
import { startProgress } from '../output/progress.js';
import { describeRun } from '../output/summary.js';
import { print, say } from '../output/terminal.js';
import { resolveDataset } from '../resolve-dataset.js';
import { resolvePipeline } from '../resolve-pipeline.js';
import { addDataFlags, datasetOptionsOf, onErrorOption } from './data-flags.js';
import { DEMO_NOTE } from './demo.js';
import { addPipelineFlags, type PipelineFlags } from './pipeline-flags.js';
import { byteCount, integerFrom, share } from './values.js';

interface RunFlags extends PipelineFlags {
  readonly batchSize: number;
  readonly workers?: number;
  readonly memoryBudget?: number;
  readonly epochs: number;
  readonly maxBatches?: number;
  readonly masks?: string;
  readonly rank: number;
  readonly worldSize: number;
  readonly repeatThreshold?: number;
  readonly checkpoint?: string;
  readonly allowMismatch?: boolean;
  readonly onError: 'fail' | 'skip';
  readonly errorBudget?: number;
  readonly timeout?: number;
  readonly out?: string;
  readonly json?: boolean;
}

export function runCommand(): Command {
  const masks = new Option('--masks <form>', "replaces the pipeline's form of masks");
  const command = new Command('run')
    .description('make every batch, and say where the time went')
    .argument('[dataset]', 'an annotation file or a folder (default: the demo)')
    .option('--batch-size <n>', 'images in a batch, on this rank', integerFrom(1), 8)
    .option('--workers <n>', 'threads; 0 for none (default: as cores and memory allow)', integerFrom(0))
    .option('--memory-budget <bytes>', 'for batches made ahead, pictures and the cache, as in 2GB or 512MiB', byteCount)
    .option('--epochs <n>', 'the epoch to stop before', integerFrom(1), 1)
    .option('--max-batches <n>', 'stop after making this many', integerFrom(1))
    .addOption(masks.choices(['dense', 'bits', 'rle', 'none']))
    .option('--rank <r>', 'this process, counted from 0', integerFrom(0), 0)
    .option('--world-size <w>', 'the processes that share the dataset', integerFrom(1), 1)
    .option('--repeat-threshold <share>', 'repeat images of classes rarer than this (LVIS: 0.001)', share)
    .option('--checkpoint <file>', 'resume from this file if it exists, and update it after each batch')
    .option('--allow-mismatch', 'resume from a checkpoint of a run with other settings')
    .addOption(onErrorOption())
    .option('--error-budget <share>', 'the share of images that may be skipped (default: 0.05)', share)
    .option('--timeout <seconds>', 'the longest wait for one batch (default: 120)', integerFrom(1, 1e6))
    .option('--out <dir>', 'write batch-000000.safetensors and so on')
    .option('--json', 'print the summary as one object on stdout');
  return addPipelineFlags(addDataFlags(command)).action(run);
}

async function run(path: string | undefined, flags: RunFlags): Promise<void> {
  const { batchSize, workers, seed, epochs, rank, worldSize, repeatThreshold, onError, errorBudget } = flags;
  const pipeline = resolvePipeline(flags);
  const resume = flags.checkpoint === undefined ? undefined : await readCheckpoint(flags.checkpoint);
  if (path === undefined) say(DEMO_NOTE);
  const dataset = await resolveDataset(path, datasetOptionsOf(flags));
  say(...describeFindings(dataset.findings));

  const loader = createLoader({
    ...{ dataset, pipeline, batchSize, workers, seed, epochs, rank, worldSize, repeatThreshold, onError, errorBudget },
    memoryBudget: flags.memoryBudget,
    options: flags.set,
    collate: flags.masks === undefined ? {} : { masks: flags.masks },
    evaluation: flags.eval,
    timeout: flags.timeout && flags.timeout * 1000,
    // Each batch is written before it is released, and no view of it is kept.
    sharedBuffers: true,
    // The collator of a user's pipeline may edit masks.
    readOnlyMasks: flags.pipeline === undefined,
    resume,
    allowMismatch: flags.allowMismatch,
    signal: catchInterrupts(),
  });
  try {
    await loader.ready();
    if (flags.out !== undefined) await prepareBatchFolder(flags.out, { rank, worldSize, resumes: loader.step > 0 });
    if (resume) say(`Resuming at step ${loader.step}.`);
    say(...loader.mismatches.map((mismatch) => `warning CHECKPOINT_MISMATCH: let through that ${mismatch}`));
    await makeBatches(loader, flags);
  } finally {
    await loader.close();
  }

  const stats = loader.stats();
  say(...describeRun(stats));
  const seconds = stats.elapsedMilliseconds / 1000;
  const { mismatches } = loader;
  if (flags.json) print(stringifyJson({ version: 1, seconds, ...stats, mismatches, findings: dataset.findings ?? [] }));
}

async function makeBatches(
  loader: Loader,
  { epochs, maxBatches = Infinity, out, checkpoint }: RunFlags,
): Promise<void> {
  const { epoch, batch: done } = loader.checkpoint();
  const left = (epochs - epoch) * loader.batchesPerEpoch - Math.min(done, loader.batchesPerEpoch);
  const progress = startProgress(Math.min(left, maxBatches), 'batches');
  try {
    for (let made = 0; made < maxBatches; made++) {
      const batch = await loader.read();
      if (batch && out !== undefined) await writeBatchFile(join(out, batchFileName(batch.step)), batch);
      // After the batch, so that a kill between the two writes a batch again and never loses one.
      if (checkpoint !== undefined) await saveCheckpoint(checkpoint, loader.checkpoint());
      if (!batch) return;
      batch.release();
      progress.advance();
    }
  } finally {
    progress.stop();
  }
}
