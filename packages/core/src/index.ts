// Samples, and what they are made of.
export type { Box, Matrix, Size } from './geometry.js';
export { type Id, stringifyJson } from './ids.js';
export type { Instance, InstanceInput } from './instance.js';
export type { Color, ColorChange, FillLayer, GroupLayer, Layer, PictureLayer } from './layer.js';
export type { Mask, Shape, Stencil } from './mask.js';
export type { Context, Normalization, Sample } from './model.js';
export type { Outline } from './outline.js';
export type { EncodedPicture, ExifPolicy, Picture, RawPicture } from './picture.js';
export { createSample, type SampleInput } from './sample.js';

// Writing a transform.
export { drawPartner } from './context.js';
export { chain, IDENTITY, invert, mirrorX, mirrorY, rotation, scaling, translation } from './geometry.js';
export { fillMask } from './mask.js';
export type { ColorOption, SizeOption } from './options.js';
export { place, type PlaceOptions } from './place.js';
export type { Random } from './random.js';
export { addInstances, changeColors, keepInstances } from './sample.js';
export { settle } from './settle.js';
export { applyTransform, transform, type Transform } from './transform.js';

// Pipelines, from a dataset to batches.
export { tensorsOf } from './batch.js';
export type { Batch, BatchData, BatchFormat, BatchHook, BoxFormat, Collator, Tensor } from './batch.js';
export { inEpochs, inRandomOrder, oneOf, sequence, withProbability } from './combinators.js';
export type { InEpochsOptions, OneOfOptions } from './combinators.js';
export type { Dataset, Finding, ImageSummary } from './dataset.js';
export type { Category, DatasetInfo } from './dataset-info.js';
export { type ErrorDetails, type ErrorPlace, isMasklineError, MasklineError } from './errors.js';
export { definePipeline, type Pipeline, type PipelineDefinition, type PipelineMode } from './pipeline.js';
export type { PipelineData, StepData } from './pipeline-data.js';
export { seeded, type SeededOptions } from './seeded.js';
export { createTally, type Tally } from './tally.js';
export type { ImageTruth, TruthInstance } from './truth.js';

// Released here, and so kept here. Their homes are `core/engine` and `core/plugin`, which alone get new names.
export type { Allocate, BufferPool, NamedBuffers, SerializedError } from './engine/index.js';
export { createBufferPool, createContext, createRandom, deserializeError, mergeTally } from './engine/index.js';
export { releasable, serializeError } from './engine/index.js';
export { badOption, expectBetween, expectInteger, expectNoOtherOptions, expectOneOf } from './plugin/index.js';
export { boxArea, boxOutline, canvasOutline, clipBox, moveBox, movePoint, pictureLayer } from './plugin/index.js';
export { count, expectNotNormalized, expectRange, locateError, MAX_PIXELS, placeOf, warn } from './plugin/index.js';
export { fromCocoKeypoints, toCocoKeypoints, toColor, toSize } from './plugin/index.js';
