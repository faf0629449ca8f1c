// The records that kernels read. Each names the fields of the class of that name in ../../assembly, in their order,
// and a test compares the two.

/** For each field, its place in 4-byte words. */
export type Layout<Field extends string> = Readonly<Record<Field, number>>;

const layout = <Field extends string>(...fields: Field[]): Layout<Field> =>
  Object.fromEntries(fields.map((field, place) => [field, place])) as Layout<Field>;

export const RESIZE = layout(
  'block',
  'blockTop',
  'blockBottom',
  'blockStep',
  'columns',
  'planes',
  'planeStride',
  'table',
  'pairs',
  'octets',
  'outputs',
  'outStride',
  'left',
  'top',
  'rowTaps',
  'rowTapsStride',
  'ring',
  'ringSize',
  'ringRows',
  'addresses',
  'sum',
  'wanted',
);

export const ROWS = layout(
  'left',
  'top',
  'step',
  'valueBytes',
  'redPlane',
  'greenPlane',
  'bluePlane',
  'redGain',
  'greenGain',
  'blueGain',
  'redBias',
  'greenBias',
  'blueBias',
);

export const HSV_GAINS = layout('turn', 'saturationGain', 'valueGain');

export const TAPS = layout('start', 'count');
