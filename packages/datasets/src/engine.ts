// For programs that bring another language's data. Nothing here is needed to read a dataset.
export { openRecords, type RecordsOptions } from './records/open.js';
