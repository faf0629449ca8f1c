import { stringifyJson } from '@maskline/core';
import { checkDataset, type CheckReport } from '@maskline/datasets';
import { Command } from 'commander';
import { describeFindings } from '../output/findings.js';
import { withOpeningProgress } from '../output/opening-progress.js';
import { aligned, counted, print, showNumber } from '../output/terminal.js';
import { addDataFlags, datasetOptionsOf } from './data-flags.js';

/** More classes than this are shown as the most and the least frequent. */
const CLASSES_SHOWN = 20;

export function checkCommand(): Command {
  const command = new Command('check')
    .description('say what is wrong with a dataset, and what it holds; without --split, in every split')
    .argument('<dataset>', 'an annotation file or a folder')
    .option('--decode', 'decode every image, which also finds files that are cut off (default: read headers)')
    .option('--json', 'print the report as one object on stdout');
  return addDataFlags(command).action(check);
}

async function check(path: string, flags: { decode?: boolean; json?: boolean }): Promise<void> {
  const options = { ...datasetOptionsOf(flags), decode: flags.decode };
  const report = await withOpeningProgress((progress) => checkDataset(path, { ...options, ...progress }));
  if (flags.json) print(stringifyJson({ version: 1, ...report }));
  else print(...describeContent(report), ...describeFindings(report.findings), verdict(report));
  if (report.findings.some(({ severity }) => severity === 'error')) process.exitCode = 1;
}

function describeContent(report: CheckReport): string[] {
  const { format, images, annotations, classes, instancesPerImage, emptyImages } = report;
  if (format === undefined) return [];
  const { min, median, mean, max } = instancesPerImage;
  const rows = aligned(
    classes
      .toSorted((a, b) => b.instances - a.instances)
      .map((each) => [
        each.name,
        `${counted(each.instances, each.stuff ? 'region' : 'instance')} on ${counted(each.images, 'image')}`,
      ]),
  );
  const hidden = rows.length - CLASSES_SHOWN;
  if (hidden > 1) rows.splice(CLASSES_SHOWN / 2, hidden, `  ... ${showNumber(hidden)} more, which --json lists`);
  const totals = [
    counted(images, 'image'),
    counted(annotations, 'annotation'),
    counted(classes.length, 'class', 'classes'),
  ];
  return [
    `${format}: ${totals.join(', ')}`,
    ...describeSplits(report),
    ...rows,
    ...(report.rotatedBoxes ? [`Rotated boxes: ${showNumber(report.rotatedBoxes)}`] : []),
    `Instances an image: least ${min}, median ${median}, mean ${showNumber(mean, 1)}, most ${max}`,
    `Images with none: ${showNumber(emptyImages)}`,
    '',
  ];
}

function describeSplits({ splits = [] }: CheckReport): string[] {
  return splits.map(({ split, images, annotations, findings }) => {
    const codes = findings.length > 0 ? ` (${findings.map(({ code }) => code).join(', ')})` : '';
    return `Split ${split}: ${counted(images, 'image')}, ${counted(annotations, 'annotation')}${codes}`;
  });
}

function verdict({ findings }: CheckReport): string {
  if (findings.length === 0) return 'Nothing is wrong.';
  const total = (wanted: string): string =>
    counted(
      findings.reduce((sum, { severity, count }) => sum + (severity === wanted ? count : 0), 0),
      wanted,
    );
  return `${total('error')} and ${total('warning')}.`;
}
