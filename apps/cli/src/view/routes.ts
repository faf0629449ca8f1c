import type { OpenDataset } from '@maskline/datasets';
import type { PipelineFlags } from '../commands/pipeline-flags.js';
import { inFlags } from '../languages/flags.js';
import { drawOf } from './draws.js';
import { faultOf } from './faults.js';
import type { Findings } from './findings.js';
import { countLosses } from './losses.js';
import { buildPipeline, chosenPipeline, commandOf, offerPipelines } from './pipelines.js';
import type { About, Draw, Listing, LossCounts, Scene, SourceScene, Survey } from './protocol.js';
import type { Query } from './query.js';
import type { Results } from './results.js';
import { markOf, MAX_SIDE, sceneOf, showFields } from './scenes.js';
import type { Routes } from './server.js';
import { firstLook, imageNames, type Surveyor } from './survey.js';
import type { Run } from './trace.js';

export interface Subject {
  readonly title: string;
  readonly dataset: OpenDataset;
  /** The dataset and its options, as they were typed. */
  readonly dataWords: readonly string[];
  readonly flags: PipelineFlags;
  readonly results?: Results;
}

const LARGE = 1_000_000;
const MOST_SAMPLES = 10_000;

const folded = (text: string): string => text.normalize().toLowerCase();

/** All that the page can ask. It names an image only by its index, and a pipeline only by a recipe's name. */
export function createRoutes(subject: Subject, surveyor: Surveyor, findings: Findings): Routes {
  const { title, dataset, dataWords, flags, results } = subject;
  const names = imageNames(dataset);
  const imageOf = (query: Query): number => query.integer('image', 0, dataset.length - 1);
  const sideOf = (query: Query): number => query.integer('side', 16, MAX_SIDE, MAX_SIDE);

  async function about(): Promise<About> {
    const categories = dataset.categories.map(({ name, keypoints, skeleton }) => ({ name, keypoints, skeleton }));
    return {
      title,
      images: dataset.length,
      categories,
      look: firstLook(dataset),
      results: results?.about,
      ...(await offerPipelines(flags)),
    };
  }

  const survey = (): Survey => ({ imagesRead: surveyor.imagesRead, sizes: surveyor.sizes, findings: findings.listed });

  function list(query: Query): Listing {
    const label = query.has('class') ? query.integer('class', 0, dataset.categories.length - 1) : undefined;
    const code = query.get('finding');
    const flagged = code === null ? undefined : new Set(findings.imagesWith.get(code));
    const labelled = label === undefined ? undefined : new Set(surveyor.imagesWith[label]);
    const part = folded(query.get('name') ?? '');
    const score = query.number('score', 0);
    const images = [...names.keys()].filter(
      (image) =>
        (!labelled || labelled.has(image) || results?.outcomeOf(image, score, label).wrong) &&
        (!flagged || flagged.has(image)) &&
        (!part || folded(names[image]).includes(part)),
    );
    return results?.rank(images, score, label) ?? { images };
  }

  async function source(query: Query): Promise<SourceScene> {
    const [image, side] = [imageOf(query), sideOf(query)];
    const { imageId, width, height } = dataset.summary(image);
    let scene: Scene & Pick<SourceScene, 'predictions'>;
    let details: SourceScene['details'] = [['id', String(imageId)]];
    try {
      const sample = dataset.get(image);
      details = [...details, ...showFields(sample.fields)];
      const marks = sample.instances.map((each, i) => markOf(each, sample, `${image}:${i}`));
      scene = { ...(await sceneOf(sample, marks, side)), ...results?.compare(sample, marks) };
    } catch (error) {
      scene = { width, height, marks: [], fault: faultOf(error) };
    }
    const found = findings.of(image).map((each) => ({ ...each, message: inFlags(each.message) }));
    return { ...scene, name: names[image], details, findings: found };
  }

  async function runOf(query: Query): Promise<Run> {
    const choice = chosenPipeline(query, flags);
    const { seed, evaluation } = choice;
    const epoch = query.integer('epoch', 0, LARGE, 0);
    return { ...(await buildPipeline(choice, dataset)), dataset, seed, evaluation, epoch };
  }

  async function command(query: Query): Promise<string> {
    // Refuses wrong options.
    await runOf(query);
    return commandOf(chosenPipeline(query, flags), dataWords);
  }

  async function draw(query: Query): Promise<Draw> {
    const [number, view] = ['draw', 'view'].map((name) => query.integer(name, 0, LARGE, 0));
    const step = query.integer('step', 0, LARGE, LARGE);
    return drawOf(await runOf(query), { image: imageOf(query), draw: number, view, step, side: sideOf(query) });
  }

  async function losses(query: Query): Promise<LossCounts> {
    const total = query.integer('total', 1, MOST_SAMPLES);
    return countLosses(await runOf(query), query.integer('from', 0, total - 1), total);
  }

  return new Map(Object.entries({ about, survey, list, source, command, draw, losses }));
}
