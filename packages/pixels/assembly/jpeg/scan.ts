import { reserve } from './arena';
import { componentAt } from './component';
import { DAMAGED, ranPastEnd, readBlock, skipBlock, startInterval } from './entropy';
import { inverseDct, takeOverflow } from './idct';

const FIRST_RESTART = 0xd0;
const END_OF_IMAGE = 0xd9;

let componentCount = 0;
let unstuffedTop: usize = 0;
let nextMarker: usize = 0;
let restartInterval = 0;
let mcusToRestart = 0;
let restarts = 0;

/** `interval` is the number of MCUs between restart markers, or 0. The data must be followed by a marker. */
export function startScan(data: usize, length: usize, components: i32, interval: i32): void {
  componentCount = components;
  unstuffedTop = reserve(length) + length;
  restartInterval = interval > 0 ? interval : i32.MAX_VALUE;
  restarts = 0;
  takeOverflow();
  restartAt(data);
}

function restartAt(data: usize): void {
  nextMarker = startInterval(data, unstuffedTop);
  mcusToRestart = restartInterval;
  for (let index = 0; index < componentCount; index++) componentAt(index).predictor = 0;
}

/** False if a restart marker is due, and is not there. */
function startMcu(): bool {
  if (mcusToRestart == 0) {
    if (<i32>load<u8>(nextMarker, 1) != FIRST_RESTART + (restarts++ & 7)) return false;
    restartAt(nextMarker + 2);
  }
  mcusToRestart--;
  return true;
}

/** Passes over MCUs. False if the data is damaged. */
export function skipMcus(count: i32): bool {
  for (; count > 0; count--) {
    if (!inline.always(startMcu())) return false;
    for (let index = 0; index < componentCount; index++) {
      const component = componentAt(index);
      for (let blocks = component.blocksAcross * component.blocksDown; blocks > 0; blocks--) {
        if (!skipBlock(component)) return false;
      }
    }
    if (ranPastEnd()) return false;
  }
  return true;
}

/** Decodes MCUs into a row of the components' planes, from its start. False if the data is damaged. */
export function readMcus(row: i32, count: i32): bool {
  for (let column = 0; column < count; column++) {
    if (!inline.always(startMcu())) return false;
    for (let index = 0; index < componentCount; index++) {
      const component = componentAt(index);
      const size = component.blockSize;
      const across = component.blocksAcross;
      const down = component.blocksDown;
      const stride = component.stride;
      let line = component.plane + ((row & 1) * down * stride + column * across) * size;
      for (let y = 0; y < down; y++, line += size * stride) {
        for (let x = 0; x < across; x++) {
          const lastStep = readBlock(component);
          if (lastStep == DAMAGED) return false;
          inverseDct(lastStep, component.quantization, size, line + x * size, stride);
        }
      }
    }
    if (ranPastEnd()) return false;
  }
  return !takeOverflow();
}

/** Whether the end of the image comes right after the scan. */
export function endsImage(): bool {
  return <i32>load<u8>(nextMarker, 1) == END_OF_IMAGE;
}
