import { collate, type CollatorOptions } from '@maskline/collate';
import { createSample, type Transform } from '@maskline/core';
import { denormalize, DETECTRON2, IMAGENET, MINUS_ONE_TO_ONE, normalize, YOLACT } from '@maskline/normalize';
import { type NormalizeOptions, ZERO_TO_ONE } from '@maskline/normalize';
import { firstValueFrom, from, identity, pipe } from 'rxjs';
import { describe, expect, it } from 'vitest';

const picture = (width: number, height: number) => {
  const data = Uint8Array.from({ length: width * height * 3 }, (_, i) => (i * 37 + 10) % 256);
  return { kind: 'raw', width, height, data } as const;
};

function batchOf(pictures: ReturnType<typeof picture>[], step: Transform, options: CollatorOptions = {}) {
  const samples = pictures.map((each) => createSample({ picture: each }));
  return firstValueFrom(from(samples).pipe(step, collate({ batchSize: samples.length, ...options })));
}

describe('normalize', () => {
  it.each([
    [IMAGENET, [(10 / 255 - 0.485) / 0.229, (47 / 255 - 0.456) / 0.224, (84 / 255 - 0.406) / 0.225]],
    [DETECTRON2, [84 - 103.53, 47 - 116.28, 10 - 123.675]],
    [YOLACT, [(10 - 123.68) / 58.4, (47 - 116.78) / 57.12, (84 - 103.94) / 57.38]],
    [ZERO_TO_ONE, [10 / 255, 47 / 255, 84 / 255]],
    [MINUS_ONE_TO_ONE, [10 / 127.5 - 1, 47 / 127.5 - 1, 84 / 127.5 - 1]],
  ])('gives the values of preset %# for red 10, green 47, blue 84', async (preset, expected) => {
    const { images } = await batchOf([picture(1, 1)], normalize(preset));
    expect([...images.data]).toEqual(expected.map((value) => expect.closeTo(value, 4)));
  });

  it.each<[NormalizeOptions, string, string]>([
    [{ ...IMAGENET, scale: '0-255' }, 'SCALE_MISMATCH', "set `scale: '0-1'`"],
    [{ ...YOLACT, scale: '0-1' }, 'SCALE_MISMATCH', "set `scale: '0-255'`"],
    [{ ...DETECTRON2, scale: '0-1' }, 'SCALE_MISMATCH', "set `scale: '0-255'`"],
    [{ ...IMAGENET, std: YOLACT.std }, 'SCALE_MISMATCH', 'divide std by 255'],
    [{ ...IMAGENET, mean: YOLACT.mean }, 'SCALE_MISMATCH', 'divide mean by 255'],
    [{ ...YOLACT, std: IMAGENET.std }, 'SCALE_MISMATCH', 'multiply std by 255'],
    [{ ...IMAGENET, order: 'bgr' }, 'ORDER_MISMATCH', 'reverse mean and std'],
    [{ ...DETECTRON2, order: 'rgb' }, 'ORDER_MISMATCH', "set `order: 'bgr'`"],
  ])('refuses mismatch %# with the fix, unless it is meant', (options, code, fix) => {
    expect(() => normalize(options)).toThrow(expect.objectContaining({ code, message: expect.stringContaining(fix) }));
    expect(normalize({ ...options, allowUnusual: true })).toBeTypeOf('function');
  });

  it('needs a scale, three numbers and a positive std', () => {
    expect(() => normalize({ ...IMAGENET, scale: undefined as never })).toThrow(/scale must be '0-1' or '0-255'/);
    expect(() => normalize({ ...IMAGENET, mean: [0.5] as never })).toThrow(/mean must be three numbers/);
    expect(() => normalize({ ...IMAGENET, std: [1, 0, 1], allowUnusual: true })).toThrow(/above 0/);
  });

  it('comes once', async () => {
    const twice = pipe(normalize(IMAGENET), normalize(IMAGENET));
    await expect(batchOf([picture(1, 1)], twice)).rejects.toMatchObject({ code: 'ALREADY_NORMALIZED' });
  });
});

describe('denormalize', () => {
  const pictures = [picture(17, 11), picture(9, 14)];

  it.each<[Transform, CollatorOptions]>([
    [normalize(IMAGENET), {}],
    [normalize(DETECTRON2), {}],
    [normalize(DETECTRON2), { deferNormalization: true }],
    [identity, {}],
    [identity, { dtype: 'float32' }],
  ])('gives back the pixels in both layouts (%#)', async (step, options) => {
    for (const layout of ['chw', 'hwc'] as const) {
      const batch = await batchOf(pictures, step, { ...options, layout, stride: 8 });
      expect([denormalize(batch, 0), denormalize(batch, 1)]).toEqual(pictures);
    }
  });

  it('refuses an index outside the batch, and a released batch', async () => {
    const batch = await batchOf([picture(200, 200)], normalize(IMAGENET));
    expect(() => denormalize(batch, 1)).toThrow(/index must be an integer from 0 to 0/);
    batch.release();
    expect(() => denormalize(batch, 0)).toThrow(/has been released/);
  });
});
