import { readFileSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import { constants, inflateSync } from 'node:zlib';
import { MAX_PIXELS } from '@maskline/core';
import { decode as decodeBitmap } from 'bmp-ts';
import { viewOf } from '../bytes.js';
import { decoderFailed } from '../decode/image-errors.js';
import type { Platform, Samples } from '../platform.js';
import { asBuffer, NodeMemory } from './buffers.js';
import { openFile } from './files.js';
import { sharpLoader } from './load-sharp.js';
import { compressWithSharp, decodeWithSharp, encodeWithSharp, medianWithSharp, readSharpHeader } from './sharp.js';

const WASM_FILES = {
  render: new URL('../render/kernels.wasm', import.meta.url),
  jpeg: new URL('../decode/jpeg/baseline.wasm', import.meta.url),
  remap: new URL('../warp/remap.wasm', import.meta.url),
};

function decodeBmp(bytes: Uint8Array): Samples {
  try {
    const { width, height, data } = decodeBitmap(asBuffer(bytes), {
      toRGBA: true,
      maxResolutionInMP: MAX_PIXELS / 1e6,
    });
    return { width, height, channels: 4, data };
  } catch (error) {
    throw decoderFailed('bmp', error);
  }
}

function inflate(parts: readonly Uint8Array[], length: number): Uint8Array {
  // With room to spare in one chunk, nothing is copied.
  const options = { chunkSize: length + constants.Z_MIN_CHUNK, maxOutputLength: length };
  try {
    return viewOf(inflateSync(parts.length === 1 ? parts[0] : Buffer.concat(parts), options));
  } catch (error) {
    throw decoderFailed('png', error);
  }
}

export function createPlatform(): Platform {
  const sharp = sharpLoader();
  return {
    memory: new NodeMemory(),
    codecs: {
      readHeader: async (bytes, format) => readSharpHeader(sharp(), bytes, format),
      decode: async (bytes, header) => decodeWithSharp(sharp(), bytes, header),
      decodeRegion: async (file, header, part) => decodeWithSharp(sharp(), file, header, part),
      decodeBmp,
      inflate,
      encode: async (picture, encoding) => encodeWithSharp(sharp(), picture, encoding),
    },
    filters: {
      median: async (picture, size) => medianWithSharp(sharp(), picture, size),
      compress: async (picture, compression) => compressWithSharp(sharp(), picture, compression),
    },
    open: openFile,
    loadWasm: (name) => new WebAssembly.Module(readFileSync(WASM_FILES[name])),
    nextTurn: () => setImmediate(),
  };
}
