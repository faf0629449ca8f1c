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

export type Kernels = Record<KernelName, Kernel> & {
  readonly memory: WebAssembly.Memory;
  readonly heapBase: () => number;
};
