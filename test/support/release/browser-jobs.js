// Runs unchanged in Node and, bundled, in Chromium. Each job takes and gives what JSON can hold.
import { collate } from '@maskline/collate';
import { seeded } from '@maskline/core';
import { perspective } from '@maskline/perspective';
import { hue, medianBlur } from '@maskline/photometric';
import { compressedCopy, decode, decodePngValues, encodeImage, readPicture, sampleFromBytes } from '@maskline/pixels';
import { loadRecipe } from '@maskline/recipes';
import { firstValueFrom, of } from 'rxjs';

const bytesOf = (base64) => Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0));

async function digest({ buffer, byteOffset, byteLength }) {
  const hash = await crypto.subtle.digest('SHA-256', new Uint8Array(buffer, byteOffset, byteLength));
  return new Uint8Array(hash).join();
}

async function evaluationBatch(name, file, options) {
  const { transforms, collate: collator } = (await loadRecipe(name))(options, { evaluation: true });
  const sample = await firstValueFrom(of(await sampleFromBytes(bytesOf(file))).pipe(seeded(0), transforms));
  return collator.assemble([await collator.prepare(sample)], (_, bytes) => new Uint8Array(bytes));
}

export const jobs = {
  async evaluate({ name, file }) {
    const { images } = await evaluationBatch(name, file, {});
    return { dims: images.dims, bytes: await digest(images.data) };
  },

  async augment({ file }) {
    const steps = [seeded(3), hue(), medianBlur({ probability: 1 }), perspective({ probability: 1 })];
    const { images } = await firstValueFrom(
      of(await sampleFromBytes(bytesOf(file))).pipe(...steps, collate({ batchSize: 1 })),
    );
    return digest(images.data);
  },

  async classify({ file, model, size, runtime }) {
    const { InferenceSession, Tensor, env } = await import(/* @vite-ignore */ runtime);
    env.wasm.numThreads = 1;
    const { images } = await evaluationBatch('yolo', file, { size });
    const session = await InferenceSession.create(bytesOf(model));
    const outputs = await session.run({ images: new Tensor(images.type, images.data, images.dims) });
    return { scores: [...Object.values(outputs)[0].data], pixels: [...images.data] };
  },

  async decode({ file, path, options }) {
    try {
      const { width, height, data } = await decode(await readPicture(path ?? bytesOf(file), options));
      return { width, height, bytes: await digest(data) };
    } catch (error) {
      return error.code ?? error.message;
    }
  },

  async levels({ file }) {
    return [...(await decode(await readPicture(bytesOf(file)))).data];
  },

  async pngValues({ file }) {
    return digest((await decodePngValues(bytesOf(file))).data);
  },

  async roundTrips({ file }) {
    const raw = { kind: 'raw', ...(await decode(await readPicture(bytesOf(file)))) };
    const distance = ({ data }) =>
      data.reduce((sum, level, at) => sum + Math.abs(level - raw.data[at]), 0) / data.length;
    const written = async (options) => decode(await readPicture(await encodeImage(raw, options)));
    const overlaySvg =
      '<svg xmlns="http://www.w3.org/2000/svg" width="2" height="2"><rect width="1" height="1" fill="#010203"/></svg>';
    return {
      png: distance(await written({ format: 'png' })),
      corner: [...(await written({ format: 'png', overlaySvg })).data.subarray(0, 3)],
      jpeg: distance(await compressedCopy(raw, { format: 'jpeg', quality: 30 })),
    };
  },
};

globalThis.jobs = jobs;
