import type { EvaluateOptions } from '@maskline/evaluate';
import { type Command, Option } from 'commander';
import { integerFrom, list } from './values.js';

const numbers = (text: string): unknown[] => list(text).map((item) => Number(item) || item);

export function addScoringFlags(command: Command): Command {
  const options = [
    new Option('--type <name>', 'what is compared').choices(['bbox', 'segm', 'keypoints']).default('bbox'),
    new Option(
      '--max-detections <n>',
      'the most that count for one category on one image (default: 100, and 20 for keypoints)',
    ).argParser(integerFrom(1)),
    new Option('--sigmas <a,b>', "how far each keypoint's labels scatter (default: those of COCO's 17)").argParser(
      numbers,
    ),
    new Option('--skip-unknown', 'leave out results for images and categories that the dataset lacks'),
  ];
  for (const option of options) command.addOption(option.helpGroup('Scoring options:'));
  return command;
}

/** The evaluator's options among a command's parsed flags. */
export function scoringOptionsOf({
  type,
  maxDetections,
  sigmas,
  skipUnknown,
  onError,
}: EvaluateOptions): EvaluateOptions {
  return { type, maxDetections, sigmas, skipUnknown, onError };
}
