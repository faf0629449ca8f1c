// The pictures of `batch.show()` and `record.show()`.
import { expectInteger, expectOneOf } from '@maskline/core';
import type { DrawRequest } from '@maskline/serve';
import { type Look, PANEL_SIZES } from '../preview/marks.js';
import { batchPanel, type Panel, sourcePanel } from '../preview/panel.js';
import { drawSheet, expectSheetFits } from '../preview/sheet.js';
import { withBundledFont } from '../preview/svg.js';

export function draw({ subject, categories, look }: DrawRequest): Promise<Uint8Array> {
  const style = { ...(look as unknown as Look), categories };
  expectInteger('show', 'panel_size', style.panelSize, ...PANEL_SIZES);
  expectOneOf('show', 'color_by', style.colorBy, ['class', 'instance']);
  expectOneOf('show', 'outlines', style.outlines, [true, false]);
  return withBundledFont(async () => {
    const panels: Panel[] = [];
    if ('layers' in subject) {
      panels.push(
        await sourcePanel(
          subject,
          style,
          subject.instances.some(({ corners }) => corners),
        ),
      );
    } else {
      expectSheetFits(subject.imageIds.length, style.panelSize);
      for (const image of subject.imageIds.keys()) panels.push(await batchPanel(subject, image, style));
    }
    const ids = 'layers' in subject ? [subject.source.imageId] : subject.imageIds;
    const groups = panels.map((panel, at) => ({ panels: [{ ...panel, caption: `id ${ids[at]}: ${panel.caption}` }] }));
    return drawSheet(groups, style.panelSize);
  });
}
