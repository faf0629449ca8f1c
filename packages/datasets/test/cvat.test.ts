import { join, relative } from 'node:path';
import { createRandom, fillMask } from '@maskline/core';
import { checkDataset, type DatasetOptions, openDataset } from '@maskline/datasets';
import { toBitmap } from '@maskline/masks';
import { describe, expect, it } from 'vitest';
import { areasOf, boxesOf, codesOf, errorOf, type Files, folderOf, idsOf, labelsOf } from './support.js';
import { namesOf, openFiles, PNG } from './support.js';

const label = (name: string, inside = '') => `<label><name>${name}</name>${inside}</label>`;
const box = (more = '', inside = '', name = 'cat') =>
  `<box label="${name}" occluded="0" xtl="1" ytl="2" xbr="7" ybr="4" ${more}>${inside}</box>`;
const frame = (shapes = box(), about = 'name="a.png"', side = 8) =>
  `<image id="0" ${about} width="${side}" height="${side}">${shapes}</image>`;
const text = (images = frame(), labels = label('dog') + label('cat')) =>
  `<?xml version="1.0" encoding="utf-8"?>\n<annotations><meta><task><labels>${labels}</labels></task></meta>${images}</annotations>`;
const open = (content: string | Uint8Array, options?: DatasetOptions) =>
  openFiles({ 'annotations.xml': content, 'images/a.png': PNG }, options);

describe("CVAT's shapes", () => {
  it('are turned clockwise, and keep their corners', async () => {
    const [instance] = (await open(text(frame(box('rotation="90.00"'))))).get(0).instances;
    expect(instance).toMatchObject({ label: 1, categoryId: 2, box: [3, 0, 5, 6], corners: [5, 0, 5, 6, 3, 6, 3, 0] });
  });

  it('include ellipses, whose masks hold the pixels that the equation gives', async () => {
    const random = createRandom(1);
    const ellipses = Array.from({ length: 12 }, () => [32, 32, 25, 25, 360].map((most) => random.between(3, most)));
    const shapes = ellipses.map(
      ([x, y, a, b, turn]) => `<ellipse label="cat" cx="${x}" cy="${y}" rx="${a}" ry="${b}" rotation="${turn}"/>`,
    );
    const sample = (await open(text(frame(shapes.join(''), undefined, 64)))).get(0);
    ellipses.forEach(([x, y, a, b, turn], i) => {
      const [cos, sin] = [Math.cos((turn * Math.PI) / 180), Math.sin((turn * Math.PI) / 180)];
      const wrong = toBitmap(fillMask(sample.instances[i].mask!, sample)).map((set, at) => {
        const [dx, dy] = [(at % 64) + 0.5 - x, (at >> 6) + 0.5 - y];
        const isInside = (by: number) =>
          Math.hypot((dx * cos + dy * sin) / (a + by), (dy * cos - dx * sin) / (b + by)) < 1;
        // COCO fills polygons on a grid of fifths of a pixel.
        return Number(set ? !isInside(0.4) : isInside(-0.4));
      });
      expect(wrong.includes(1)).toBe(false);
    });
  });

  it("include masks that run by rows in their own box, and are cut at the image's edge", async () => {
    const mask = '<mask label="cat" rle="0, 2, 3, 1" left="5" top="7" width="3" height="2"/>';
    const sample = (await open(text(frame(mask)))).get(0);
    expect([boxesOf(sample), areasOf(sample)]).toEqual([[[5, 7, 7, 8]], [2]]);
  });

  it.each([
    ['rle="1, 3, 2" width="2" height="1"', 'MASK_BOX_GROWN', /3x2 pixels, and not 2x1/],
    ['rle="1, 3" width="3" height="2"', 'SHORT_RUNS', /4 of 6/],
  ])('include masks whose runs and box disagree in a known way: %s', async (keys, code, message) => {
    const read = (more: string) => open(text(frame(`<mask label="cat" left="2" top="3" ${more}/>`)));
    const [dataset, clean] = [await read(keys), await read('rle="1, 3, 2" width="3" height="2"')];
    expect(dataset.findings).toMatchObject([{ code, message: expect.stringMatching(message) }]);
    expect(dataset.get(0).instances).toEqual(clean.get(0).instances);
    expect([boxesOf(clean.get(0)), areasOf(clean.get(0))]).toEqual([[[2, 3, 5, 5]], [3]]);
  });

  it('are one instance for each label and group, where a box adds nothing to the mask', async () => {
    const square = '<polygon label="cat" points="0,0;2,0;2,2;0,2" group_id="3"/>';
    const mask = '<mask label="cat" rle="0, 4" left="1" top="1" width="2" height="2" group_id="3"/>';
    const others = box('group_id="3"', '', 'dog') + box('group_id="0"') + box('group_id="0"');
    const sample = (await open(text(frame(square + others + mask + box('group_id="3"'))))).get(0);
    expect([labelsOf(sample), areasOf(sample)[0], boxesOf(sample)[0]]).toEqual([[1, 0, 1, 1], 7, [0, 0, 7, 4]]);
  });

  it("include skeletons, whose points come in their label's order", async () => {
    const svg = `<line data-node-from="1" data-node-to="2"></line>
      <circle data-node-id="1" data-label-name="nose"></circle><circle data-node-id="2" data-label-name="right_eye"></circle>`;
    const points = ['left_eye', 'right_eye', 'nose'].map((name) => label(name, '<parent>cat</parent>'));
    const labels = label('cat', `<svg>${svg.replaceAll('<', '&lt;')}</svg>`) + points.join('') + label('dog');
    const skeleton = (more = '') => `<skeleton label="cat" ${more}>
      <points label="nose" outside="0" occluded="1" points="3,5"/><points label="right_eye" outside="1" points="7,7"/>
      <points label="left_eye" outside="0" occluded="0" points="2.5,3"/></skeleton>`;
    const dataset = await open(text(frame(skeleton() + skeleton('group_id="1"') + box('group_id="1"')), labels));
    expect(dataset.categories).toEqual([
      { id: 1, name: 'cat', keypoints: ['left_eye', 'right_eye', 'nose'], skeleton: [[2, 1]] },
      { id: 5, name: 'dog' },
    ]);
    const pose = { keypoints: [2.5, 3, 2, 0, 0, 0, 3, 5, 1], keypointMirror: [1, 0, 2] };
    expect(dataset.get(0).instances).toMatchObject([
      { ...pose, box: [2.5, 3, 3, 5] },
      { ...pose, box: [1, 2, 7, 4] },
    ]);
  });

  it('carry their attributes as fields, with the types that the label gives', async () => {
    const types = Object.entries({ code: 'text', age: 'number', iscrowd: 'checkbox' });
    const declared = types.map(
      ([name, type]) => `<attribute><name>${name}</name><input_type>${type}</input_type></attribute>`,
    );
    const values = Object.entries({ code: '007', age: '2.5', iscrowd: 'true' });
    const given = values.map(([name, value]) => `<attribute name="${name}">${value}</attribute>`);
    const content = text(
      frame(`<tag label="night"/>${box('z_order="-1"', given.join(''))}`),
      label('cat', `<attributes>${declared.join('')}</attributes>`),
    );
    const dataset = await open(content, {
      fields: ['code', 'age', 'occluded', 'z_order'],
      imageFields: ['tags', 'id'],
    });
    expect(dataset.get(0)).toMatchObject({
      fields: { tags: ['night'], id: 0 },
      instances: [{ crowd: true, fields: { code: '007', age: 2.5, occluded: false, z_order: -1 } }],
    });
  });

  it('are counted by kind where they give no instance', async () => {
    const unused = ['polyline', 'points', 'cuboid', 'polyline'].map(
      (kind) => `<${kind} label="cat" points="1,1;2,2"/>`,
    );
    const dataset = await open(text(frame(unused.join('') + box() + box('', '', ''))));
    expect(codesOf(dataset)).toEqual(['warning UNUSED_SHAPE 5']);
    expect(dataset.findings[0].message).toContain('polyline (2), points (1), cuboid (1), unlabelled (1)');
  });

  it.each([
    [box().replace('"7"', '"7,5"'), 'BAD_BOX', /shape 2: .* "7,5"/],
    [box('', '', 'cow'), 'UNKNOWN_CATEGORY', /"cow".*dog, cat/],
    ['<polygon label="cat" points="1,1;2;3,3"/>', 'BAD_POLYGON', /1,1;2;3,3/],
    ['<mask label="cat" rle="1, 7" left="0" top="0" width="2" height="2"/>', 'BAD_RLE', /4 pixels.*sum to 8/],
    ['<mask label="cat" rle="1" left="0" top="0" width="60000" height="60000"/>', 'BAD_RLE', /268435456/],
    ['<skeleton label="cat"><points label="tail" points="1,1"/></skeleton>', 'BAD_KEYPOINTS', /tail/],
  ])('spoil their own image alone if they are bad: %s', async (bad, code, reason) => {
    const dataset = await open(text(frame(box() + bad) + frame(box(), 'name="b.png"')));
    const error = await errorOf(() => dataset.get(0));
    expect(error).toMatchObject({ code, kind: 'data', imageId: 'a.png', reason: expect.stringMatching(reason) });
    expect(dataset.get(1).instances).toHaveLength(1);
  });
});

describe('a CVAT file', () => {
  it.each<[string | Uint8Array, string, RegExp]>([
    [text('<track id="0" label="cat"/>'), 'UNREAD_LABELS', /CVAT for video.*CVAT for images/],
    [text(`${frame()}<track id="0" label="cat"/>`), 'UNREAD_LABELS', /CVAT for video/],
    [text().slice(0, -30), 'BAD_XML', /line/],
    ['', 'BAD_XML', /empty/],
    [text(frame('<a>'.repeat(200))), 'BAD_XML', /100 levels/],
    [Buffer.from(text(frame(), label('caf\u00e9')), 'latin1'), 'BAD_ENCODING', /UTF-8/],
    [text(frame(box(), '')), 'BAD_IMAGE_ENTRY', /name/],
    [
      `<!DOCTYPE annotations [<!ENTITY a "cat">]><annotations>${frame(box('', '', '&a;'))}</annotations>`,
      'BAD_XML',
      /entity/,
    ],
  ])('is refused with the cause: case %#', async (content, code, reason) => {
    expect(await errorOf(() => open(content))).toMatchObject({
      code,
      kind: 'data',
      reason: expect.stringMatching(reason),
    });
  });

  it('is decoded as it declares, also where a character lies across two reads', async () => {
    const content = text(frame(box('', '', 'caf\u00e9 &amp; bar')), label('caf\u00e9 &amp; bar'));
    const padding = 2 ** 20 - content.indexOf('\u00e9') - 1;
    for (const bytes of [
      content.replace('<meta>', `${' '.repeat(padding)}<meta>`),
      Buffer.from(`\ufeff${content}`, 'utf16le'),
      Buffer.from(content.replace('utf-8', 'ISO-8859-1'), 'latin1'),
    ]) {
      const dataset = await open(bytes);
      expect([namesOf(dataset), codesOf(dataset)]).toEqual([['caf\u00e9 & bar'], []]);
    }
  });

  it("has a project's subsets as splits, each with its own images", async () => {
    const images = ['Train', 'Validation'].map((subset, i) =>
      frame(i ? box() + box('rotation="9"') : box(), `name="a.png" subset="${subset}"`),
    );
    const folder = folderOf({
      'annotations.xml': text(images.join('')),
      'images/Train/a.png': PNG,
      'images/Validation/a.png': PNG,
    });
    expect(await errorOf(() => openDataset(folder))).toMatchObject({ expected: ['Train', 'Validation'] });
    for (const options of [{}, { images: join(folder, 'images') }]) {
      const val = await openDataset(join(folder, 'annotations.xml'), { split: 'val', ...options });
      expect([val.length, val.summary(0)]).toMatchObject([
        1,
        { file: join(folder, 'images/Validation/a.png'), labels: [1, 1] },
      ]);
    }
    expect(await checkDataset(folder)).toMatchObject({
      format: 'cvat',
      annotations: 3,
      findings: [{ code: 'IMAGE_IN_TWO_SPLITS' }],
    });
  });

  it.each([
    [label('cat') + label('dog'), label('dog')],
    ['', ''],
  ])("shares its labels with other splits' files: case %#", async (train, val) => {
    const files = {
      'train/annotations.xml': text(frame(), train),
      'val/annotations.xml': text(frame(box('', '', 'dog')), val),
    };
    const dataset = await openFiles({ ...files, 'val/images/a.png': PNG }, { split: 'val' });
    expect([namesOf(dataset), labelsOf(dataset.get(0))]).toEqual([['cat', 'dog'], [1]]);
  });

  it.each<[string, string, Files?]>([
    ['frame_000000', 'images/frame_000000.PNG'],
    ['day\\a.png', 'images/day/a.png'],
    ['a.png', 'a.png'],
    ['a.png', 'images/a.png', { 'a.png': PNG }],
  ])('finds the image %s at %s', async (name, path, others) => {
    const folder = folderOf({ 'annotations.xml': text(frame(box(), `name="${name}"`)), [path]: PNG, ...others });
    const dataset = await openDataset(folder);
    expect([idsOf(dataset), relative(folder, dataset.summary(0).file), codesOf(dataset)]).toEqual([
      [name.replace('\\', '/')],
      path,
      [],
    ]);
  });
});
