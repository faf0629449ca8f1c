// Given to Node with --import, which workers inherit.
import { register } from 'node:module';

register('./resolve-bundled.js', import.meta.url);
