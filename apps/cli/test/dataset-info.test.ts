import { readFileSync, writeFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { maskline, pipelineFile, scratchFolder } from './support/cli.js';
import { writeSmallCoco } from './support/small-coco.js';

const at = scratchFolder();

it("export and preview give a module and its transforms the dataset's classes", async () => {
  const dataset = await writeSmallCoco(at('data'), 2);
  const pipeline = ['--pipeline', pipelineFile('./commonest-class.js')];
  expect(await maskline('export', dataset, pipeline, '--out', at('out'))).toMatchObject({ status: 0 });
  const { images } = JSON.parse(readFileSync(at('out', 'instances.json'), 'utf8'));
  expect(images).toMatchObject([{ width: 16, source_image_id: 2 }]);
  expect(await maskline('preview', dataset, pipeline, '--out', at('sheet.png'))).toMatchObject({ status: 0 });

  const train = [{ use: 'instanceCrop', size: 16, classes: ['unheard of'] }];
  writeFileSync(at('wrong.json'), JSON.stringify({ format: 'maskline-pipeline', version: 1, train }));
  const { stderr } = await maskline('export', dataset, '--pipeline', at('wrong.json'), '--out', at('none'));
  expect(stderr).toContain('"unheard of", which is no class of the dataset');
});
