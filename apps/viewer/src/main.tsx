import { render } from 'preact';
import { useAnswer } from './answers.js';
import { App } from './app.js';
import { FaultNote } from './parts/fault-note.js';
import type { About } from './shared.js';

function Start() {
  const { value, fault } = useAnswer<About>('api/about');
  return value ? <App about={value} /> : <FaultNote fault={fault} />;
}

render(<Start />, document.body);
