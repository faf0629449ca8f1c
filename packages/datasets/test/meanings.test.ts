import { createRandom } from '@maskline/core';
import { checkDataset, type DatasetOptions, fromImages } from '@maskline/datasets';
import { describe, expect, it } from 'vitest';
import { areasOf, boxesOf, cocoText, codesOf, errorOf, type Files, folderOf, labelsOf, LINE } from './support.js';
import { namesOf, openFiles, openText, PNG, turnedJpeg, vocBox, vocText } from './support.js';

const SIZE = [{ width: 100, height: 80 }];

describe('the convention of COCO boxes', () => {
  const random = createRandom(3);
  const upTo = (most: number) => random.pick(Array.from({ length: most }, (_, i) => i));
  const BOXES = Array.from({ length: 700 }, () => {
    const [x, y] = [upTo(90), upTo(70)];
    return [x, y, x + 2 + upTo(98 - x), y + 2 + upTo(78 - y)];
  });
  const textOf = (write: (box: number[], i: number) => number[]) =>
    cocoText(
      BOXES.map((box, i) => ({ bbox: write(box, i) })),
      SIZE,
    );

  it.each<[DatasetOptions['boxFormat'], (box: number[]) => number[]]>([
    ['xyxy', (box) => box],
    ['cxcywh', ([x, y, right, bottom]) => [(x + right) / 2, (y + bottom) / 2, right - x, bottom - y]],
  ])('is named, and the option then reads them: %s', async (boxFormat, write) => {
    const { findings } = await openText(textOf(write));
    expect(findings).toMatchObject([
      { code: 'BOX_FORMAT', message: expect.stringContaining(`\`boxFormat: '${boxFormat}'\``) },
    ]);
    const dataset = await openText(textOf(write), { boxFormat });
    expect([boxesOf(dataset.get(0)), dataset.findings]).toEqual([BOXES, []]);
    expect((await openText(textOf(write), { boxFormat: 'xywh' })).findings).toEqual([]);
  });

  it.each([{ area: 100 }, { bbox_mode: 0 }, { segmentation: [[10, 10, 20, 10, 20, 20]] }])(
    'shows by %j',
    async (sign) => {
      expect(codesOf(await openText(cocoText([{ bbox: [10, 10, 20, 20], ...sign }], SIZE)))).toEqual([
        'warning BOX_FORMAT 1',
      ]);
    },
  );

  it('is not doubted for boxes that overhang', async () => {
    const overhanging = textOf(([x, y, right, bottom], i) => [x, y, right - x + (i % 3 === 0 ? 30 : 0), bottom - y]);
    expect(codesOf(await openText(overhanging))).toEqual([]);
  });

  it('is doubted for fractions', async () => {
    expect(codesOf(await openText(textOf((box) => box.map((side) => side / 100))))).toEqual([
      'warning BOXES_IN_FRACTIONS 1',
    ]);
  });

  it('is no option of other formats', async () => {
    const error = await errorOf(() => openFiles({ 'a.png': PNG, 'a.txt': LINE }, { boxFormat: 'xyxy' }));
    expect(error).toMatchObject({ code: 'BAD_OPTION' });
  });
});

describe('a COCO annotation', () => {
  it.each<[DatasetOptions['difficult'], boolean[], string[]]>([
    [undefined, [false, false], ['warning IGNORE_FLAG 1']],
    ['keep', [false, false], []],
    ['crowd', [false, true], []],
    ['drop', [false], []],
  ])('with ignore follows difficult: %s', async (difficult, crowds, findings) => {
    const dataset = await openText(cocoText([{ ignore: 0 }, { ignore: 1 }]), { difficult });
    expect([dataset.get(0).instances.map(({ crowd }) => crowd), codesOf(dataset)]).toEqual([crowds, findings]);
  });

  it("is turned by CVAT's rotation, with the fingerprint of its box as written", async () => {
    const text = (rotation: number) =>
      cocoText([{ bbox: [20, 35, 60, 10], attributes: { occluded: false, rotation } }], SIZE);
    const [turned, plain] = [await openText(text(90)), await openText(text(0))];
    expect([boxesOf(turned.get(0)), turned.fingerprint]).toEqual([[[45, 10, 55, 70]], plain.fingerprint]);
    const boxOnly = (await openText(text(90), { ignoreMasks: true })).get(0);
    expect([boxesOf(boxOnly), areasOf(boxOnly)]).toEqual([[[45, 10, 55, 70]], [undefined]]);
  });

  it('with neither box nor mask is dropped, and the fingerprint counts its image as bad', async () => {
    const dataset = await openText(cocoText([{}, { bbox: undefined }]));
    expect([labelsOf(dataset.get(0)), codesOf(dataset)]).toEqual([[0], ['warning BOX_DROPPED 1']]);
    expect(dataset.fingerprint).toBe((await openText(cocoText([{}, { bbox: [1] }]))).fingerprint);
  });

  it('with neither is an error where most are so', async () => {
    const elsewhere = { bbox: undefined, box: [1, 1, 3, 3] };
    const dataset = await openText(cocoText([{}, elsewhere, elsewhere]));
    expect(codesOf(dataset)).toEqual(['error BAD_BOX 2']);
    expect(() => dataset.get(0)).toThrow(/neither.*"box"/);
  });
});

describe('a VOC object', () => {
  const open = (text: string | Buffer) => openFiles({ 'a.xml': text, 'a.png': PNG });
  const SQUARE = '<polygon><x1>1</x1><y1>1</y1><x2>4</x2><y2>1</y2><x3>4</x3><y3>4</y3><x4>1</x4><y4>4</y4></polygon>';
  const turned = (angle: number) => `<robndbox><cx>4</cx><cy>4</cy><w>6</w><h>2</h><angle>${angle}</angle></robndbox>`;
  const rotation = '<attributes><attribute><name>rotation</name><value>90.0</value></attribute></attributes>';

  it.each<[string, number[], number | undefined, ...string[]]>([
    [vocBox(2, 2, 4, 4) + SQUARE, [1, 1, 4, 4], 9],
    [SQUARE, [1, 1, 4, 4], 9],
    [SQUARE.replace(/<x\d>(\d)<\/x\d><y\d>(\d)<\/y\d>/g, '<pt><x>$1</x><y>$2</y></pt>'), [1, 1, 4, 4], 9],
    [turned(Math.PI / 2), [3, 1, 5, 7], 12],
    [turned(0), [1, 3, 7, 5], 12],
    [vocBox(2, 4, 7, 5) + rotation, [3, 1, 5, 7], 12],
    [vocBox(4, 2, 2, 4), [1, 1, 4, 4], undefined, 'warning CORNERS_SWAPPED 1'],
    [vocBox(2, 2, 4, 4) + SQUARE.replace('>4<', '>x<'), [1, 1, 4, 4], undefined, 'warning UNREAD_POLYGON 1'],
  ])('has its geometry, case %#', async (geometry, box, area, ...findings) => {
    const dataset = await open(vocText([['a', geometry]]));
    expect([boxesOf(dataset.get(0)), areasOf(dataset.get(0)), codesOf(dataset)]).toEqual([[box], [area], findings]);
  });

  it('turns from the x axis towards the y axis', async () => {
    const [{ mask }] = (await open(vocText([['a', turned(Math.atan2(3, 4))]]))).get(0).instances;
    expect(mask?.shape).toEqual([[2.2, 1.4, 7, 5, 5.8, 6.6, 1, 3]]);
  });

  it('keeps the fingerprint of its box as written', async () => {
    const print = async (...objects: string[]) => (await open(vocText(objects.map((each) => ['a', each])))).fingerprint;
    const box = vocBox(2, 2, 4, 4);
    expect(await print(box + SQUARE)).toBe(await print(box));
    // Corners out of order add nothing to it, wherever they are.
    expect(await print(vocBox(4, 2, 2, 4), box)).toBe(await print(vocBox(1, 7, 3, 5), box));
  });

  const declared = (encoding: string, name: string) => `<?xml version="1.0" encoding="${encoding}"?>${vocText([name])}`;
  it.each<[string, string | Buffer]>([
    ['猫', Buffer.from(declared('GB2312', '\xc3\xa8'), 'latin1')],
    ['piñon', Buffer.from(declared('ISO-8859-1', 'piñon'), 'latin1')],
    ['piñon', Buffer.from(`\ufeff${declared('UTF-16', 'piñon')}`, 'utf16le')],
    ['piñon', declared('utf-16', 'piñon')],
    ['piñon', declared('ANSI', 'piñon')],
    ['piñon', `\ufeff${declared('ISO-8859-1', 'piñon')}`],
  ])('is named %s in the encoding that the file states, case %#', async (name, text) => {
    expect(namesOf(await open(text))).toEqual([name]);
  });
});

describe('YOLO', () => {
  const open = (line: string, yaml = '') =>
    openFiles({ 'images/a.png': PNG, 'labels/a.txt': line, 'data.yaml': `train: images\nnames: [a]\n${yaml}` });

  it('warns of polygons that may be poses, until the YAML file says which', async () => {
    const pose = '0 0.5 0.5 0.4 0.4 0.45 0.4 0.55 0.6';
    expect(codesOf(await open(pose))).toEqual(['warning POSE_OR_POLYGON 1']);
    for (const yaml of ['kpt_shape: [2, 2]', 'task: segment']) expect(codesOf(await open(pose, yaml))).toEqual([]);
    expect(codesOf(await open('0 0.4 0.4 0.6 0.4 0.6 0.6 0.4 0.6'))).toEqual([]);
    const withFlags = await open('0 0.5 0.5 0.4 0.4 0.45 0.4 2 0.55 0.6 1');
    expect(() => withFlags.get(0)).toThrow(/kpt_shape/);
  });

  it.each([
    ['cat\n\ndog\n\n\n', ['cat', '1', 'dog'], ['warning BLANK_CLASS_NAME 1']],
    ['\n', ['0'], ['warning NO_CLASS_NAMES 1']],
    ['cat\r\r\ndog\r\r\n', ['cat', 'dog'], []],
  ])('numbers the classes %j by their lines', async (text, names, findings) => {
    const dataset = await openFiles({ 'a.png': PNG, 'a.txt': LINE, 'classes.txt': text });
    expect([namesOf(dataset), codesOf(dataset)]).toEqual([names, findings]);
  });
});

describe('an EXIF turn that no declared size confirms', () => {
  it.each<[Files, number]>([
    [{ 'a.txt': LINE, 'classes.txt': 'a' }, 6],
    [{ 'a.txt': LINE, 'classes.txt': 'a' }, 2],
    [{ 'a.xml': vocText(['a']).replace(/<size>.*<\/size>/, '') }, 3],
  ])('is one finding, unless exif is given, case %#', async (labels, orientation) => {
    const files = { ...labels, 'a.jpg': await turnedJpeg(16, 8, orientation) };
    const ofExif = (found: Parameters<typeof codesOf>[0]) => codesOf(found).filter((code) => code.includes('EXIF'));
    expect(ofExif(await openFiles(files))).toEqual(['warning EXIF_AMBIGUOUS 1']);
    expect(ofExif(await checkDataset(folderOf(files)))).toEqual(['warning EXIF_AMBIGUOUS 1']);
    expect(ofExif(await openFiles(files, { exif: 'apply' }))).toEqual([]);
  });

  it('matters only to an image with labels', async () => {
    const image = await turnedJpeg(16, 8, 6);
    expect(codesOf(await openFiles({ 'a.jpg': image }))).toEqual([]);
    const labelled = { image, instances: [{ label: 0, box: [1, 1, 2, 2] as const }] };
    expect(codesOf(await fromImages([image, labelled]))).toEqual(['warning EXIF_AMBIGUOUS 1']);
  });
});
