import { fillMask } from '@maskline/core';
import { type DatasetOptions, openDataset } from '@maskline/datasets';
import { toBitmap } from '@maskline/masks';
import { encode } from 'fast-png';
import { describe, expect, it } from 'vitest';
import { boxesOf, codesOf, errorOf, type Files, folderOf, image, labelsOf } from './support.js';

const PNG = await image(4, 3);
const SIZE = '<size><width>4</width><height>3</height></size>';
const BOX = '<bndbox><xmin>1</xmin><ymin>2</ymin><xmax>3</xmax><ymax>3</ymax></bndbox>';
const object = (name: string, more = '') => `\n\t<object><name>${name}</name>${BOX}${more}</object>`;
const xml = (body: string) => `<annotation>\n\t<filename>a.png</filename>${body}\n</annotation>\n`;
const TWO = xml(
  SIZE + object('café', `<part><name>head</name>${BOX}</part>`) + object('007', '<difficult>1</difficult>'),
);

const open = (files: Files, options?: DatasetOptions) =>
  openDataset(folderOf({ 'Annotations/a.xml': TWO, 'JPEGImages/a.png': PNG, ...files }), options);
const instanceMap = (values: number[], width = 4) =>
  encode({ width, height: values.length / width, channels: 1, data: Uint8Array.from(values) });

describe('Pascal VOC', () => {
  it('counts pixels from 1, and leaves out parts', async () => {
    const dataset = await open({});
    expect(dataset.categories).toEqual([
      { id: 1, name: '007' },
      { id: 2, name: 'café' },
    ]);
    expect(dataset.get(0).instances).toMatchObject([
      { label: 1, box: [0, 1, 3, 3], crowd: false, fields: { difficult: false } },
      { label: 0, box: [0, 1, 3, 3], crowd: false, fields: { difficult: true } },
    ]);
    expect([dataset.summary(0).imageId, dataset.findings]).toEqual(['a', []]);
  });

  it('makes difficult objects crowds, or drops them', async () => {
    expect((await open({}, { difficult: 'crowd' })).get(0).instances.map(({ crowd }) => crowd)).toEqual([false, true]);
    const dropped = await open({}, { difficult: 'drop' });
    expect([labelsOf(dropped.get(0)), codesOf(dropped)]).toEqual([[1], []]);
  });

  it.each([
    ['a byte order mark and a declaration', `\ufeff<?xml version="1.0" encoding="utf-8"?>\n${TWO}`],
    ['CRLF and padding', TWO.replaceAll('\n', '\r\n').replace(/>(\w+)</g, '>\r\n $1 <')],
    ['a character reference', TWO.replace('é', '&#233;')],
    ['a no-break space', TWO.replace('café', '\u00a0café')],
    ['a decomposed accent', TWO.normalize('NFD')],
    [
      'CDATA, comments and attributes',
      TWO.replace('café', '<![CDATA[café]]>').replace('<object>', '<!-- x --><object id="1">'),
    ],
    ["an entity of HTML's, and an unknown one", TWO.replace('café', '&nbsp;café').replace('a.png', '&what;')],
    ['an entity of its own', `<!DOCTYPE annotation [<!ENTITY cafe "café">]>${TWO.replace('café', '&cafe;')}`],
    ['a careless declaration', `<?xml encoding="utf-8" version="1"?>${TWO}`],
    ['control characters', TWO.replace('café', 'café&#1;').replace('a.png', 'a\x1b.png')],
    ['dashes in a comment', TWO.replace('café', 'ca<!-- a -- b -->fé')],
    ['prefixes', TWO.replace(/<(\/?)(?=\w)/g, '<$1voc:')],
    ['more bytes than a small file', TWO.replace(SIZE, SIZE + ' '.repeat(2 ** 16))],
    ['a stale file name', TWO.replace('a.png', 'C:\\old.jpg')],
    ['no size', TWO.replace(SIZE, '')],
  ])('reads XML with %s', async (_, text) => {
    expect((await open({ 'Annotations/a.xml': text })).fingerprint).toBe((await open({})).fingerprint);
  });

  it('names the line of a bare ampersand', async () => {
    const dataset = await open({ 'Annotations/a.xml': TWO.replace('a.png', 'R&D.png') });
    expect(dataset.findings[0].message).toContain('the & in line 2 must be written as &amp;');
  });

  it('reads XML beside its images, with any case and spelling', async () => {
    const dataset = await openDataset(folderOf({ 'e\u0301.XML': xml(object('a')), '\u00e9.PNG': PNG }));
    expect(dataset.get(0)).toMatchObject({ width: 4, height: 3, instances: [{ box: [0, 1, 3, 3] }] });
  });

  it('reads splits, which share their labels', async () => {
    const files = {
      'Annotations/b.xml': xml(SIZE + object('dog')),
      'JPEGImages/b.png': PNG,
      'ImageSets/Main/val.txt': '\ufeffb\r\n\r\n',
      'ImageSets/Main/dog_val.txt': 'a -1\nb  1\n',
    };
    for (const split of ['val', 'dog_val']) {
      const dataset = await open(files, { split });
      expect([dataset.length, dataset.summary(0).imageId, labelsOf(dataset.get(0))]).toEqual([1, 'b', [2]]);
    }
    expect((await errorOf(() => open(files, { split: 'test' }))).message).toContain('one of val,');
  });

  it('takes masks from an instance map, without its outlines', async () => {
    const values = [2, 0, 255, 1, 2, 2, 255, 1, 0, 1, 1, 1];
    const sample = (await open({ 'SegmentationObject/a.png': instanceMap(values) })).get(0);
    const bitmaps = sample.instances.map(({ mask }) => [...toBitmap(fillMask(mask!, sample))]);
    expect(bitmaps).toEqual([1, 2].map((number) => values.map((value) => Number(value === number))));
  });

  it.each<[string, Files]>([
    ['BAD_XML', { 'Annotations/a.xml': TWO.slice(0, -20) }],
    ['BAD_XML', { 'Annotations/a.xml': '<annotations><image/></annotations>' }],
    ['BAD_XML', { 'Annotations/a.xml': xml('<a>'.repeat(5000) + '</a>'.repeat(5000)) }],
    ['BAD_XML', { 'Annotations/a.xml': '' }],
    ['BAD_XML', { 'Annotations/a.xml': xml(`${SIZE}<!-- a --->${object('a')}<!-- b -->`) }],
    ['BAD_XML', { 'Annotations/a.xml': `<!DOCTYPE a [<!ENTITY e SYSTEM "b.xml">]>${xml(object('&e;'))}` }],
    ['BAD_XML', { 'Annotations/a.xml': `<!DOCTYPE a [<!ENTITY e "${'e'.repeat(999)}">]>${xml('&e;'.repeat(999))}` }],
    ['BAD_XML', { 'Annotations/a.xml': xml(`<__proto__>${object('a')}</__proto__>`) }],
    ['BAD_BOX', { 'Annotations/a.xml': TWO.replace('<xmin>1', '<xmin>1,5') }],
    ['BAD_ANNOTATION', { 'Annotations/a.xml': xml(SIZE + object('')) }],
    ['BAD_ENCODING', { 'Annotations/a.xml': Buffer.from(TWO, 'latin1') }],
    ['BAD_INSTANCE_MAP', { 'SegmentationObject/a.png': instanceMap(Array(12).fill(3)) }],
    ['SIZE_MISMATCH', { 'SegmentationObject/a.png': instanceMap(Array(12).fill(1), 3) }],
  ])('reports %s for that image alone', async (code, files) => {
    const dataset = await open({ ...files, 'Annotations/b.xml': TWO, 'JPEGImages/b.png': PNG });
    expect(await errorOf(() => dataset.get(0))).toMatchObject({ code, kind: 'data', imageId: 'a' });
    expect(boxesOf(dataset.get(1))).toHaveLength(2);
  });
});
