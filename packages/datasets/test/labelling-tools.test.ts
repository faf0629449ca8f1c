// Files that the tools wrote, beside what the tools read from them: peers/make_labelling_tools_fixtures.py.
import { readFileSync } from 'node:fs';
import { fillMask, type Instance, type Sample } from '@maskline/core';
import { createRuns, decodeCounts, encodeCounts, fillBox, toBitmap } from '@maskline/masks';
import { expect, it } from 'vitest';
import { codesOf, type Files, idsOf, image, namesOf, openFiles, samplesOf } from './support.js';

interface Fixture {
  labelme: { files: Files; images: { name: string; counts: string; painted: boolean }[][] };
  cvat: {
    files: Files;
    images: Record<string, { label: number; z_order: number; counts?: string; box?: number[]; corners?: number[] }[]>;
  };
  segmentAnything: { files: Files; images: string[][] };
}

const { labelme, cvat, segmentAnything } = JSON.parse(
  readFileSync(new URL('./fixtures/labelling-tools.json', import.meta.url), 'utf8'),
) as Fixture;
const PNG = await image(64, 48);

const runsOf = ({ mask, box }: Instance, sample: Sample) => (mask ? fillMask(mask, sample) : fillBox(box, sample));
const countsOf = (instance: Instance, sample: Sample) => encodeCounts(runsOf(instance, sample).counts);

/** The pixels of one bitmap that are further than `reach` from every pixel of the other. */
function strays(one: Uint8Array, other: Uint8Array, reach: number): number {
  const steps = Array.from({ length: 2 * reach + 1 }, (_, i) => i - reach);
  return one.filter((set, at) => set && !steps.some((dy) => steps.some((dx) => other[at + 64 * dy + dx]))).length;
}

it("gives LabelMe's instances: its painted masks exactly, and its outlines but for the line that Pillow adds", async () => {
  const dataset = await openFiles(labelme.files);
  expect([dataset.length, codesOf(dataset)]).toEqual([2, []]);
  samplesOf(dataset).forEach((sample, index) => {
    const expected = labelme.images[index];
    expect(sample.instances.map(({ label }) => namesOf(dataset)[label])).toEqual(expected.map(({ name }) => name));
    expected.forEach(({ counts, painted }, i) => {
      if (painted) return expect(countsOf(sample.instances[i], sample)).toBe(counts);
      const ours = toBitmap(runsOf(sample.instances[i], sample));
      const theirs = toBitmap(createRuns(decodeCounts(counts), sample));
      expect([strays(ours, theirs, 1), strays(theirs, ours, 2)]).toEqual([0, 0]);
    });
  });
});

it.each(['train', 'val'])("gives Datumaro's reading of CVAT's %s", async (split) => {
  const images = { [`images/${split}/${split}0.png`]: PNG, [`images/${split}/${split}1.png`]: PNG };
  const dataset = await openFiles({ ...cvat.files, ...images }, { split, fields: ['z_order'] });
  expect([idsOf(dataset), namesOf(dataset), codesOf(dataset)]).toEqual([
    [`${split}0.png`, `${split}1.png`],
    ['dog', 'cat'],
    [],
  ]);
  samplesOf(dataset).forEach((sample, index) => {
    const ours = sample.instances.map((instance) => {
      const { label, fields, box, mask, corners } = instance;
      return {
        label,
        ...fields,
        ...(!mask ? { box } : corners ? { corners } : { counts: countsOf(instance, sample) }),
      };
    });
    const theirs = cvat.images[`${split}/${split}${index}`].map((each) =>
      each.corners ? { ...each, corners: each.corners.map((value) => expect.closeTo(value, 1)) } : each,
    );
    expect(ours).toEqual(theirs);
  });
});

it("gives pycocotools' masks for a folder of Segment Anything files", async () => {
  const dataset = await openFiles({ ...segmentAnything.files, 'sa0.png': PNG, 'sa1.png': PNG });
  expect([namesOf(dataset), codesOf(dataset)]).toEqual([['object'], []]);
  const masks = samplesOf(dataset).map((sample) => sample.instances.map((instance) => countsOf(instance, sample)));
  expect(masks).toEqual(segmentAnything.images);
});
