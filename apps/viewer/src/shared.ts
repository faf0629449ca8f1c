// All that the page shares with the command. The `page` task in turbo.json lists these files too.
export * from '../../cli/src/drawing/palette.js';
export * from '../../cli/src/drawing/place-names.js';
export * from '../../cli/src/view/protocol.js';
