/** One transform or hook of a pipeline that is data. Every key but `use` is one of its options. */
export interface StepData {
  /** A built-in's exported name, or `specifier#export`. */
  readonly use: string;
  readonly [option: string]: unknown;
}

/** A pipeline as JSON. The first two fields are typed widely, so that an imported file fits. */
export interface PipelineData {
  /** `maskline-pipeline`. */
  readonly format: string;
  /** 1. */
  readonly version: number;
  readonly train: readonly StepData[];
  /** Default: the same as `train`. */
  readonly eval?: readonly StepData[];
  /** The collator's options, with `hooks` as steps. */
  readonly collate?: { readonly hooks?: readonly StepData[]; readonly [option: string]: unknown };
}
