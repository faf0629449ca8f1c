import { reserve } from './arena';
import { Component, componentAt } from './component';
import { DAMAGED, ranPastEnd, readBlock, skipBlock, startInterval } from './entropy';
import { inverseDct, takeOverflow } from './idct';

const FIRST_RESTART = 0xd0;
const END_OF_IMAGE = 0xd9;

/** One of an MCU's blocks. A flat list of them spares each block three loops. */
@unmanaged
class Slot {
  component: Component;
  /** From the MCU's corner in the component's plane. */
  offset: usize;
  /** Where the next block goes, and how far the one after lies from it. */
  out: usize;
  advance: usize;
}

const SLOT_BYTES = <i32>offsetof<Slot>();
/** Four of luma, and two of chroma. */
const SLOTS = memory.data(6 * SLOT_BYTES, 16);

let slotsEnd: usize = 0;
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
  listSlots();
  restartAt(data);
}

function listSlots(): void {
  slotsEnd = SLOTS;
  for (let index = 0; index < componentCount; index++) {
    const component = componentAt(index);
    for (let y = 0; y < component.blocksDown; y++) {
      for (let x = 0; x < component.blocksAcross; x++, slotsEnd += SLOT_BYTES) {
        const slot = changetype<Slot>(slotsEnd);
        slot.component = component;
        slot.offset = (y * component.stride + x) * component.blockSize;
        slot.advance = component.blocksAcross * component.blockSize;
      }
    }
  }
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
    let at = SLOTS;
    do {
      if (!skipBlock(changetype<Slot>(at).component)) return false;
    } while ((at += SLOT_BYTES) < slotsEnd);
    if (ranPastEnd()) return false;
  }
  return true;
}

/** Decodes MCUs into a row of the components' planes, from its start. False if the data is damaged. */
export function readMcus(row: i32, count: i32): bool {
  for (let at = SLOTS; at < slotsEnd; at += SLOT_BYTES) {
    const slot = changetype<Slot>(at);
    slot.out = slot.component.line(row * slot.component.blocksDown * slot.component.blockSize) + slot.offset;
  }
  for (; count > 0; count--) {
    if (!inline.always(startMcu())) return false;
    let at = SLOTS;
    do {
      const slot = changetype<Slot>(at);
      const lastStep = readBlock(slot.component);
      if (lastStep == DAMAGED) return false;
      const component = slot.component, out = slot.out;
      slot.out = out + slot.advance;
      inverseDct(lastStep, component.quantization, component.blockSize, out, component.stride);
    } while ((at += SLOT_BYTES) < slotsEnd);
    if (ranPastEnd()) return false;
  }
  return !takeOverflow();
}

/** Whether the end of the image comes right after the scan. */
export function endsImage(): bool {
  return <i32>load<u8>(nextMarker, 1) == END_OF_IMAGE;
}
