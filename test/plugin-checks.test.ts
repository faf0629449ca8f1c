import { readdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { skipEmpty } from '@maskline/collate';
import { inRandomOrder, oneOf, type Sample, seeded, transform, type Transform, withProbability } from '@maskline/core';
import { inEpochs, sequence } from '@maskline/core';
import { checkTransform, type CheckName } from '@maskline/core/testing';
import * as geometry from '@maskline/crop-jitter';
import { copyPaste, cutmix, mixup, mosaic } from '@maskline/mix';
import { IMAGENET, normalize } from '@maskline/normalize';
import { perspective } from '@maskline/perspective';
import * as color from '@maskline/photometric';
import { render } from '@maskline/pixels';
import { readPipeline } from '@maskline/recipes/reader';
import { letterbox, pad, resize, resizePerBatch, resizeShortestEdge } from '@maskline/resize-chunked';
import { readAnnotations } from '@maskline/rle-io';
import { pipe } from 'rxjs';
import ts from 'typescript';
import { describe, expect, it } from 'vitest';

const annotationsOf = ({ instances }: Sample) => (instances.length ? [{ category_id: 1, bbox: [1, 2, 3, 4] }] : []);
const someSteps = () => [geometry.flip(), color.contrast(), geometry.quarterTurn()];

/** By exported name. */
const TRANSFORMS: Record<string, () => Transform> = {
  inEpochs: () => inEpochs({ stop: 5 }, someSteps()),
  inRandomOrder: () => inRandomOrder(someSteps()),
  oneOf: () => oneOf(someSteps()),
  seeded: () => seeded(5),
  sequence: () => sequence(someSteps()),
  transform: () => transform('same', (sample) => sample),
  withProbability: () => withProbability(0.5, geometry.zoomOut({ range: [1, 1.5] })),

  affine: () => geometry.affine({ rotate: [-40, 40], scale: [0.7, 1.3] }),
  boxesFromMasks: () => geometry.boxesFromMasks(),
  boxSafeCrop: () => geometry.boxSafeCrop({ erosion: 0.2 }),
  centerCrop: () => geometry.centerCrop({ size: 80 }),
  classRatioCrop: () => geometry.classRatioCrop({ size: 64 }),
  crop: () => geometry.crop({ size: 80 }),
  filterBoxes: () => geometry.filterBoxes({ minArea: 900 }),
  fiveCrop: () => geometry.fiveCrop({ size: 64 }),
  flip: () => geometry.flip(),
  flipVertical: () => geometry.flipVertical(),
  instanceCrop: () => geometry.instanceCrop({ size: 48, classes: ['a', 'b'], rarity: 0.5 }),
  iouCrop: () => geometry.iouCrop(),
  multiCrop: () => geometry.multiCrop({ count: 3, size: 64 }),
  quarterTurn: () => geometry.quarterTurn(),
  randomCrop: () => geometry.randomCrop({ size: 80, minVisibility: 0.5 }),
  randomResizedCrop: () => geometry.randomResizedCrop({ size: 96 }),
  scaleJitter: () => geometry.scaleJitter({ size: 128 }),
  tenCrop: () => geometry.tenCrop({ size: 48 }),
  tiles: () => geometry.tiles({ size: 90 }),
  zoomOut: () => geometry.zoomOut({ range: [1, 2] }),

  letterbox: () => letterbox({ size: 128 }),
  pad: () => pad({ size: 170 }),
  resize: () => resize({ size: 100 }),
  resizePerBatch: () => resizePerBatch({ sizes: [64, 100] }),
  resizeShortestEdge: () => resizeShortestEdge({ size: [64, 150] }),

  blur: () => color.blur(),
  brightness: () => color.brightness(),
  colorJitter: () => color.colorJitter({ brightness: 0.4, contrast: 0.4, saturation: 0.4, hue: 0.1 }),
  contrast: () => color.contrast(),
  erase: () => color.erase({ probability: 1, fill: 'noise' }),
  grayscale: () => color.grayscale(),
  hsvGains: () => color.hsvGains(),
  hue: () => color.hue(),
  photometricDistort: () => color.photometricDistort(),
  saturation: () => color.saturation(),
  boxBlur: () => color.boxBlur(),
  brightnessContrast: () => color.brightnessContrast(),
  perspective: () => perspective({ probability: 1 }),
  clahe: () => color.clahe(),
  eraseHoles: () => color.eraseHoles(),
  gamma: () => color.gamma(),
  gaussianNoise: () => color.gaussianNoise(),
  hsvShifts: () => color.hsvShifts(),
  medianBlur: () => color.medianBlur(),
  motionBlur: () => color.motionBlur(),
  recompress: () => color.recompress(),
  sharpen: () => color.sharpen(),

  copyPaste: () => copyPaste({ partner: geometry.flip() }),
  cutmix: () => cutmix({ partner: geometry.flip() }),
  mixup: () => mixup({ partner: geometry.flip() }),
  mosaic: () => mosaic({ size: 80 }),

  normalize: () => normalize(IMAGENET),
  readAnnotations: () => readAnnotations(annotationsOf, { categories: [{ id: 1, name: 'dot' }] }),
  skipEmpty: () => skipEmpty(),
};

/** The names of the functions, in any package, whose declared result is an operator from samples to samples. */
function exportedTransforms(): string[] {
  const packages = fileURLToPath(new URL('../packages/', import.meta.url));
  const entries = readdirSync(packages).flatMap((name) => {
    const { exports } = JSON.parse(readFileSync(`${packages}${name}/package.json`, 'utf8'));
    return Object.values<{ types: string }>(exports).map(({ types }) => `${packages}${name}/${types}`);
  });
  const options = { module: ts.ModuleKind.NodeNext, types: [], lib: ['lib.es5.d.ts'] };
  // Comments are most of the text of RxJS's and TypeScript's declarations.
  const host = { ...ts.createCompilerHost(options), jsDocParsingMode: ts.JSDocParsingMode.ParseNone };
  const program = ts.createProgram(entries, options, host);
  const checker = program.getTypeChecker();
  const resultsOf = (type: ts.Type) => type.getCallSignatures().map((signature) => signature.getReturnType());
  const isTransform = (type: ts.Type) =>
    resultsOf(type).some((stream) => checker.typeToString(stream) === 'Observable<Sample>');
  return entries
    .flatMap((entry) => checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(entry)!)!))
    .filter((symbol) => resultsOf(checker.getTypeOfSymbol(symbol)).some(isTransform))
    .map(({ name }) => name);
}

describe('the built-in plugins', () => {
  it('are all listed here', () => {
    expect(exportedTransforms().sort()).toEqual(Object.keys(TRANSFORMS).sort());
  });

  it('are the steps that a pipeline as data can name, but for those that JSON cannot describe', async () => {
    const data = { format: 'maskline-pipeline', version: 1, train: [{ use: '?' }] };
    const { reason } = await readPipeline(data, {} as never).catch((error) => error);
    const named = [...reason.split('the choices are ')[1].split(', '), 'readAnnotations', 'seeded', 'transform'];
    expect(named.sort()).toEqual(Object.keys(TRANSFORMS).sort());
  });

  it.each(Object.entries(TRANSFORMS))('%s passes the shared checks', async (_, make) => {
    await expect(checkTransform(make, { render, strict: true, seeds: 2 })).resolves.toBeUndefined();
  });

  it('pass them as a chain', async () => {
    const chain = () =>
      pipe(
        mosaic({ size: 96 }),
        geometry.affine({ size: 96, rotate: [-10, 10], minVisibility: 0.1 }),
        color.photometricDistort(),
        color.erase(),
        geometry.flip(),
        skipEmpty(),
        normalize(IMAGENET),
      );
    await expect(checkTransform(chain, { render, strict: true, seeds: 3 })).resolves.toBeUndefined();
  });

  it("erase fails only the labels' check when told to keep the labels", async () => {
    const make = () => color.erase({ probability: 1, area: [0.3, 0.3], labels: 'keep' });
    const skip: CheckName[] = ['labels follow pixels'];
    await expect(checkTransform(make, { render, seeds: 2 })).rejects.toThrow('inside its mask');
    await expect(checkTransform(make, { render, seeds: 2, skip })).resolves.toBeUndefined();
  });
});
