import { unzlibSync } from 'fflate';
import { decoderFailed } from '../decode/image-errors.js';
import jpeg from '../decode/jpeg/baseline.base64.js';
import type { Memory, Platform } from '../platform.js';
import render from '../render/kernels.base64.js';
import remap from '../warp/remap.base64.js';
import { decodeInBrowser, readHeaderInBrowser, refuseTiff } from './decode.js';
import { encodeInBrowser } from './encode.js';
import { fetchFile } from './fetch-file.js';
import { median } from './median.js';

/** As text in the bundle, since bundlers agree on no way to ship a file that can be read without waiting. */
const KERNELS = { render, jpeg, remap };

const memory: Memory = {
  allocate: (byteLength) => new Uint8Array(byteLength),
  allocateForCaller: (byteLength) => new Uint8Array(byteLength),
  free: () => undefined,
  copierInto:
    (target) =>
    (source, at, length = source.length) =>
      target.set(source.subarray(0, length), at),
};

function inflate(parts: readonly Uint8Array[], length: number): Uint8Array {
  const stream = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
  parts.reduce((at, part) => (stream.set(part, at), at + part.length), 0);
  try {
    return unzlibSync(stream, { out: new Uint8Array(length) });
  } catch (error) {
    throw decoderFailed('png', error);
  }
}

export function createPlatform(): Platform {
  return {
    memory,
    codecs: {
      readHeader: readHeaderInBrowser,
      decode: (bytes, header) => decodeInBrowser({ inflate }, bytes, header),
      decodeRegion: refuseTiff,
      inflate,
      encode: encodeInBrowser,
    },
    filters: { median: (picture, size) => Promise.resolve(median(picture, size)), compress: encodeInBrowser },
    open: fetchFile,
    loadWasm: (name) => new WebAssembly.Module(Uint8Array.from(atob(KERNELS[name]), (byte) => byte.charCodeAt(0))),
    // A timer would be slowed to one a second in a hidden tab.
    nextTurn: () =>
      new Promise((resolve) => {
        const { port1, port2 } = new MessageChannel();
        port1.onmessage = () => resolve(port1.close());
        port2.postMessage(null);
      }),
  };
}
