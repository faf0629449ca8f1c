import protobuf from 'protobufjs';

// The few fields of the ONNX format that one small graph needs.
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

const value = (name: string, sizes: number[]) => ({
  name,
  type: { tensor: { type: FLOAT32, shape: { dims: sizes.map((size) => ({ size })) } } },
});

/** An ONNX file for softmax(flatten(images) x weights). It refuses images of any other shape. */
export function linearClassifier(imageDims: number[], weights: Float32Array, classes: number): Uint8Array {
  const graph = {
    name: 'linear classifier',
    inputs: [value('images', imageDims)],
    weights: [
      { name: 'weights', type: FLOAT32, dims: [weights.length / classes, classes], data: Buffer.from(weights.buffer) },
    ],
    nodes: [
      { operator: 'Flatten', inputs: ['images'], outputs: ['rows'] },
      { operator: 'MatMul', inputs: ['rows', 'weights'], outputs: ['logits'] },
      { operator: 'Softmax', inputs: ['logits'], outputs: ['scores'] },
    ],
    outputs: [value('scores', [imageDims[0], classes])],
  };
  const model = protobuf.parse(SCHEMA).root.lookupType('Model');
  return model.encode({ irVersion: 8, opsets: [{ version: 13 }], graph }).finish();
}
