// For programs that bring another language's data, or show a dataset. Nothing here is needed to read one.
export { checkEachCase } from './check/cases.js';
export { openRecords, type RecordsOptions } from './records/open.js';
