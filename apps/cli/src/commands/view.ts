import type { EvaluateOptions } from '@maskline/evaluate';
import { Command } from 'commander';
import { cachedDemo } from '../demo/files.js';
import { catchInterrupts } from '../interrupt.js';
import { describeFindings } from '../output/findings.js';
import { print, say } from '../output/terminal.js';
import { resolveDataset } from '../resolve-dataset.js';
import { resolvePipeline } from '../resolve-pipeline.js';
import { addDataFlags, datasetOptionsOf } from './data-flags.js';
import { DEMO_NOTE } from './demo.js';
import { addPipelineFlags, type PipelineFlags } from './pipeline-flags.js';
import { addScoringFlags, scoringOptionsOf } from './scoring-flags.js';
import { integerFrom } from './values.js';

interface ViewFlags extends PipelineFlags, EvaluateOptions {
  readonly port?: number;
  readonly open: boolean;
  readonly results?: string;
}

export function viewCommand(): Command {
  const command = new Command('view')
    .description('open a local page that shows a dataset, and what a pipeline or a model makes of it')
    .argument('[dataset]', 'an annotation file or a folder (default: the demo)')
    .option('--port <n>', '0 takes a free one (default: 6275, if it is free)', integerFrom(0, 65535))
    .option('--no-open', 'only print the address, as it does without a terminal')
    .option('--results <file>', 'a COCO results file, to show beside the truth');
  // Kept as they were typed, for the command that the page offers.
  const dataWords: string[] = [];
  for (const option of addDataFlags(new Command()).options) {
    const flag = `--${option.name()}`;
    command.on(`option:${option.name()}`, (value?: string) => dataWords.push(flag, ...(value ? [value] : [])));
  }
  return addScoringFlags(addPipelineFlags(addDataFlags(command))).action((path: string | undefined, flags: ViewFlags) =>
    view(path, flags, path === undefined ? dataWords : [path, ...dataWords]),
  );
}

async function view(path: string | undefined, flags: ViewFlags, dataWords: readonly string[]): Promise<void> {
  // Refuses a file that is not there before a large dataset is opened.
  resolvePipeline(flags);
  if (path === undefined) say(DEMO_NOTE);
  // A bad image shows its error in its place.
  const options = { ...datasetOptionsOf(flags), onError: 'skip' } as const;
  const dataset = await resolveDataset(path, options);
  const opened = path === undefined ? await cachedDemo() : { annotations: path, images: options.images };
  const check = { path: opened.annotations, options: { ...options, images: opened.images } };

  // Not at the top, where every other command would load them too.
  const [{ openViewer }, { Results }] = await Promise.all([import('../view/viewer.js'), import('../view/results.js')]);
  const results =
    flags.results === undefined ? undefined : await Results.open(dataset, flags.results, scoringOptionsOf(flags));
  say(...describeFindings([...dataset.findings, ...(results?.findings ?? [])]));
  const signal = catchInterrupts();
  const subject = { title: path ?? 'The demo', dataset, dataWords, flags, results };
  const { address, closed } = await openViewer(subject, { check, port: flags.port, signal });
  print(address);
  say('The page is at that address. Ctrl-C stops the viewer.');
  if (flags.open && process.stdout.isTTY) void openBrowser(address);
  await closed;
  throw signal.reason;
}

/** Where there is no browser, the printed address is all that is needed. */
async function openBrowser(address: string): Promise<void> {
  const { default: open } = await import('open');
  const child = await open(address).catch(() => undefined);
  child?.on('error', () => undefined);
}
