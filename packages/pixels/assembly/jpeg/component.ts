/** One of Y, Cb and Cr. */
@unmanaged
export class Component {
  dcTable: usize;
  acTable: usize;
  /** In the file. */
  acDefinition: usize;
  quantization: usize;
  /** The last block's DC value, which the next one is coded against. */
  predictor: i32;
  /** Blocks in one MCU, the unit in which a scan interleaves its components. */
  blocksAcross: i32;
  blocksDown: i32;
  /** A decoded block's side: 8, or less when reducing. */
  blockSize: i32;
  /** Samples for two rows of MCUs, used in turn: upsampling looks one line across their border. */
  plane: usize;
  stride: i32;

  /** The address of a line, counted from the top of the image. */
  line(y: i32): usize {
    return this.plane + (y & (2 * this.blocksDown * this.blockSize - 1)) * this.stride;
  }
}

const COMPONENT_BYTES = <i32>offsetof<Component>();
const COMPONENTS = memory.data(3 * COMPONENT_BYTES, 16);

export function componentAt(index: i32): Component {
  return changetype<Component>(COMPONENTS + index * COMPONENT_BYTES);
}
