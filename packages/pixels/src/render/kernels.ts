import { readFileSync } from 'node:fs';

/** Documented in ../../assembly. Most return nothing. */
type Kernel = (...args: number[]) => number;

type KernelName =
  | 'addTwo'
  | 'copyRows'
  | 'farTable'
  | 'fillRows'
  | 'hsvColor'
  | 'interleaveBytes'
  | 'interleaveFloats'
  | 'linearColor'
  | 'nearTable'
  | 'over'
  | 'overMasked'
  | 'packBytes'
  | 'planWarp'
  | 'resizeRows'
  | 'sumOne'
  | 'sumThree'
  | 'triangleTaps'
  | 'warp'
  | 'widenBytes'
  | 'widestGroup';

const wasm = new WebAssembly.Module(readFileSync(new URL('./kernels.wasm', import.meta.url)));

export const kernels = { ...new WebAssembly.Instance(wasm).exports } as Record<KernelName, Kernel> & {
  readonly memory: WebAssembly.Memory;
  readonly heapBase: () => number;
};
