// A decoder for baseline JPEGs that gives libjpeg's pixels exactly. It trusts the header, which the caller has checked,
// and gives up on a scan with anything wrong in it. Call loadFile, addComponent for each, start, then nextLines
// for each row of MCUs.

import { reserve, resetArena } from './arena';
import { BLOCK, BLOCK_BYTES, loadQuantization } from './block';
import { componentAt } from './component';
import { buildTable, DC_LOOKAHEAD, LOOKAHEAD, pairEntries, TABLE_BYTES } from './huffman-table';
import { buildLeaps, LEAPS_BYTES } from './leaps';
import { startOutput, writeLines } from './output';
import { endsImage, readMcus, skipMcus, startScan } from './scan';

let file: usize = 0;
let fileLength: usize = 0;
let componentCount = 0;
let mcusAcross = 0;
let mcusDown = 0;
let mcuHeight = 0;
let mcuRow = 0;
/** The window, in MCUs. */
let firstColumn = 0, endColumn = 0, firstRow = 0, endRow = 0;
let outputHeight = 0;
let linesDone = 0;
let strip: usize = 0;
let lastDcDefinition: usize = 0;

/** Returns the address to copy the file to. Other functions take offsets into it. */
export function loadFile(length: usize, columnsOfMcus: i32, rowsOfMcus: i32): usize {
  resetArena();
  memory.fill(BLOCK, 0, BLOCK_BYTES);
  file = reserve(length);
  fileLength = length;
  mcusAcross = columnsOfMcus;
  mcusDown = rowsOfMcus;
  componentCount = mcuRow = linesDone = 0;
  // A marker that means nothing, for a file that is cut off to end on.
  store<u16>(file + length, 0xffff);
  return file;
}

export function addComponent(across: i32, down: i32, blockSize: i32, quantization: usize, dc: usize, ac: usize): void {
  const component = componentAt(componentCount++);
  component.acDefinition = file + ac;
  component.blocksAcross = across;
  component.blocksDown = down;
  component.blockSize = blockSize;
  component.stride = (mcusAcross * across * blockSize + 31) & ~15;
  component.plane = reserve(2 * down * blockSize * component.stride);
  component.quantization = reserve(BLOCK_BYTES);
  loadQuantization(component.quantization, file + quantization);
  // Cb and Cr nearly always share their tables, and one copy leaves more room in the processor's cache.
  if (componentCount == 3 && dc == lastDcDefinition && component.acDefinition == componentAt(1).acDefinition) {
    component.dcTable = componentAt(1).dcTable;
    component.acTable = componentAt(1).acTable;
    return;
  }
  buildTable((component.dcTable = reserve(TABLE_BYTES)), file + dc, DC_LOOKAHEAD);
  buildTable((component.acTable = reserve(TABLE_BYTES + LEAPS_BYTES)), file + ac, LOOKAHEAD);
  pairEntries(component.acTable);
  lastDcDefinition = dc;
}

/**
 * Returns the address at which `nextLines` writes. The window is in the output's pixels, and its edges are those of
 * MCUs or of the image. It is made as if it were the whole image, and the rest is only checked.
 */
export function start(left: i32, top: i32, right: i32, bottom: i32, scanStart: usize, restartInterval: i32): usize {
  const luma = componentAt(0);
  const mcuWidth = luma.blocksAcross * luma.blockSize;
  mcuHeight = luma.blocksDown * luma.blockSize;
  firstColumn = left / mcuWidth;
  endColumn = (right + mcuWidth - 1) / mcuWidth;
  firstRow = top / mcuHeight;
  endRow = (bottom + mcuHeight - 1) / mcuHeight;
  if ((endColumn - firstColumn) * (endRow - firstRow) < mcusAcross * mcusDown) prepareToSkip();
  outputHeight = bottom - top;
  strip = reserve((mcuHeight + 1) * (right - left) * 3);
  startOutput(right - left, outputHeight, componentCount);
  startScan(file + scanStart, fileLength - scanStart, componentCount, restartInterval);
  return strip;
}

function prepareToSkip(): void {
  for (let index = 0, built: usize = 0; index < componentCount; index++) {
    const component = componentAt(index);
    if (component.acTable != built) buildLeaps((built = component.acTable), component.acDefinition);
  }
}

/** Decodes one row of MCUs. Returns the number of the window's RGB lines written, or -1 if the data is damaged. */
export function nextLines(): i32 {
  const row = mcuRow++;
  const isShown = row >= firstRow && row < endRow;
  const isSound = isShown
    ? skipMcus(firstColumn) && readMcus(row - firstRow, endColumn - firstColumn) && skipMcus(mcusAcross - endColumn)
    : skipMcus(mcusAcross);
  if (!isSound || (mcuRow == mcusDown && !endsImage())) return -1;
  if (!isShown) return 0;
  // A row's last line waits for the chroma below it.
  const top = linesDone;
  linesDone = mcuRow == endRow ? outputHeight : (mcuRow - firstRow) * mcuHeight - 1;
  writeLines(top, linesDone, strip);
  return linesDone - top;
}
