/** Documented in ../../assembly. Most return nothing. */
type Kernel = (...args: number[]) => number;

type KernelName =
  | 'addToColumns'
  | 'addTwo'
  | 'blendCurves'
  | 'boxRow'
  | 'clearBeyond'
  | 'copyRows'
  | 'countLevels'
  | 'extendRow'
  | 'farTable'
  | 'fillRows'
  | 'followCurve'
  | 'fromLab'
  | 'gammaCurve'
  | 'interleaveBytes'
  | 'interleaveFloats'
  | 'linearColor'
  | 'lookUpRows'
  | 'medianOfNine'
  | 'medianRow'
  | 'nearTable'
  | 'nineRow'
  | 'overlayRows'
  | 'packBytes'
  | 'planLookUp'
  | 'planWarp'
  | 'putRows'
  | 'resizeRows'
  | 'scaleHsv'
  | 'scaleLevels'
  | 'shiftHsv'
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
