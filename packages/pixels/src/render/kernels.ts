import { readFileSync } from 'node:fs';

/** Documented in ../../assembly. Every argument is an address, a count or a weight. */
type Kernel = (...args: number[]) => void;

type KernelName =
  | 'addTwo'
  | 'convertChannel'
  | 'fillPlane'
  | 'hsvColor'
  | 'interleaveBytes'
  | 'interleaveFloats'
  | 'linearColor'
  | 'over'
  | 'overMasked'
  | 'packBytes'
  | 'planWarp'
  | 'resampleFar'
  | 'resampleNear'
  | 'splitChannels'
  | 'sumOne'
  | 'sumThree'
  | 'sumTwo'
  | 'warp'
  | 'widenBytes';

const wasm = new WebAssembly.Module(readFileSync(new URL('./kernels.wasm', import.meta.url)));

export const kernels = { ...new WebAssembly.Instance(wasm).exports } as Record<KernelName, Kernel> & {
  readonly memory: WebAssembly.Memory;
  readonly heapBase: () => number;
};
