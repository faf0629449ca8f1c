import protobuf from 'protobufjs';

// The few fields of the ONNX format that small graphs need.
const SCHEMA = `syntax = "proto3";
  message Model { int64 irVersion = 1; Graph graph = 7; repeated Opset opsets = 8; }
  message Opset { int64 version = 2; }
  message Graph {
    repeated Node nodes = 1; string name = 2; repeated Weights weights = 5;
    repeated Value inputs = 11; repeated Value outputs = 12;
  }
  message Node { repeated string inputs = 1; repeated string outputs = 2; string operator = 4; }
  message Weights { repeated int64 dims = 1; int32 type = 2; string name = 8; bytes data = 9; }
  message Value { string name = 1; Type type = 2; }
  message Type { Tensor tensor = 1; }
  message Tensor { int32 type = 1; Shape shape = 2; }
  message Shape { repeated Dimension dims = 1; }
  message Dimension { int64 size = 1; }`;

const FLOAT32 = 1;
const INT64 = 7;

function floats(name: string, dims: number[], values: ArrayLike<number>) {
  return { name, type: FLOAT32, dims, data: Buffer.from(Float32Array.from(values).buffer) };
}

function shape(name: string, sides: number[]) {
  return { name, type: INT64, dims: [sides.length], data: Buffer.from(BigInt64Array.from(sides, BigInt).buffer) };
}

const value = (name: string, sizes: number[]) => ({
  name,
  type: { tensor: { type: FLOAT32, shape: { dims: sizes.map((size) => ({ size })) } } },
});

/** An ONNX file for softmax(flatten(images) x weights). It refuses images of any other shape. */
export function linearClassifier(imageDims: number[], weights: Float32Array, classes: number): Uint8Array {
  const graph = {
    name: 'linear classifier',
    inputs: [value('images', imageDims)],
    weights: [floats('weights', [weights.length / classes, classes], weights)],
    nodes: [
      { operator: 'Flatten', inputs: ['images'], outputs: ['rows'] },
      { operator: 'MatMul', inputs: ['rows', 'weights'], outputs: ['logits'] },
      { operator: 'Softmax', inputs: ['logits'], outputs: ['scores'] },
    ],
    outputs: [value('scores', [imageDims[0], classes])],
  };
  return encode(graph);
}

/**
 * An ONNX file laid out as YOLO's segmenters are. Its three classes are pure red, green and blue, and it guesses twice at
 * all the pixels of each, the second time with a lower score.
 */
export function colorSegmenter(side: number): Uint8Array {
  const ramp = (valueAt: (at: number) => number) => Array.from({ length: side }, (_, at) => valueAt(at));
  const [rising, falling, flat] = [ramp((at) => at + 1), ramp((at) => side - at), ramp(() => 1)];
  // Under these ramps a colour's maxima are: its right, side - left, bottom, side - top, and 1.
  const across = [rising, falling, flat, flat, flat].flat();
  const down = [flat, flat, rising, falling, flat].flat();
  // The rows are four of the box, three scores and three coefficients.
  const head = Array.from({ length: 10 }, () => [0, 0, 0, 0, 0]);
  [head[0][0], head[0][1], head[1][2], head[1][3]] = [0.5, -0.5, 0.5, -0.5];
  [head[2][0], head[2][1], head[3][2], head[3][3]] = [1, 1, 1, 1];
  const [weights, bias] = [new Float32Array(15 * 60), new Float32Array(60)];
  for (let guess = 0; guess < 6; guess++) {
    const color = guess % 3;
    const rows = head.with(4 + color, [0, 0, 0, 0, guess < 3 ? 0.9 : 0.6]);
    rows.forEach((row, at) =>
      row.forEach((weight, part) => (weights[(5 * color + part) * 60 + 6 * at + guess] = weight)),
    );
    [side / 2, side / 2, -side, -side].forEach((value, at) => (bias[6 * at + guess] = value));
    bias[6 * (7 + color) + guess] = 1;
  }
  return encode({
    name: 'colour segmenter',
    inputs: [value('images', [1, 3, side, side])],
    weights: [
      floats('half', [1], [0.5]),
      floats('across', [1, 5, 1, side], across),
      floats('down', [1, 5, side, 1], down),
      floats('weights', [15, 60], weights),
      floats('bias', [60], bias),
      shape('planeShape', [3, 1, side, side]),
      shape('rowShape', [1, 15]),
      shape('outputShape', [1, 10, 6]),
    ],
    nodes: [
      { operator: 'Sub', inputs: ['images', 'half'], outputs: ['output1'] },
      { operator: 'Reshape', inputs: ['images', 'planeShape'], outputs: ['planes'] },
      { operator: 'Mul', inputs: ['planes', 'across'], outputs: ['sloped'] },
      { operator: 'Mul', inputs: ['sloped', 'down'], outputs: ['ramps'] },
      { operator: 'GlobalMaxPool', inputs: ['ramps'], outputs: ['maxima'] },
      { operator: 'Reshape', inputs: ['maxima', 'rowShape'], outputs: ['row'] },
      { operator: 'Gemm', inputs: ['row', 'weights', 'bias'], outputs: ['guesses'] },
      { operator: 'Reshape', inputs: ['guesses', 'outputShape'], outputs: ['output0'] },
    ],
    outputs: [value('output0', [1, 10, 6]), value('output1', [1, 3, side, side])],
  });
}

function encode(graph: object): Uint8Array {
  const model = protobuf.parse(SCHEMA).root.lookupType('Model');
  return model.encode({ irVersion: 8, opsets: [{ version: 13 }], graph }).finish();
}
