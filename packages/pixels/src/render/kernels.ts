/** Documented in ../../assembly. Most return nothing. */
type Kernel = (...args: number[]) => number;

type KernelName =
  | 'addToColumns'
  | 'addTwo'
  | 'blendCurves'
  | 'boxRow'
  | 'copyRows'
  | 'countLevels'
  | 'farTable'
  | 'fillRows'
  | 'followCurve'
  | 'fromLab'
  | 'gammaCurve'
  | 'hsvColor'
  | 'interleaveBytes'
  | 'interleaveFloats'
  | 'linearColor'
  | 'medianOfNine'
  | 'medianRow'
  | 'nearTable'
  | 'over'
  | 'overMasked'
  | 'packBytes'
  | 'planWarp'
  | 'resizeRows'
  | 'shiftColor'
  | 'sparseRow'
  | 'sumOne'
  | 'sumThree'
  | 'toLab'
  | 'triangleTaps'
  | 'warp'
  | 'widenBytes'
  | 'widestGroup';

export type Kernels = Record<KernelName, Kernel> & {
  readonly memory: WebAssembly.Memory;
  readonly heapBase: () => number;
};
