import { createHash } from 'node:crypto';
import type { ComponentChildren } from 'preact';
import { renderToString } from 'preact-render-to-string';
import type { AnyReport } from '../../server/features/reports/report.js';
import { describeReport } from '../../server/features/reports/wording.js';
import { readAsset } from '../shared/assets.js';
import { Heading } from '../shared/basics.js';

/** One file that includes its styles and charts. Its content security policy forbids loading or running anything. */
export function standalone(
  { title, report }: { title: string; report: AnyReport },
  body: ComponentChildren,
): string {
  const style = readAsset('saydo.css');
  const policy = `default-src 'none'; style-src 'sha256-${createHash('sha256').update(style).digest('base64')}'`;
  const page = (
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta http-equiv="Content-Security-Policy" content={policy} />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>{`${title} · Saydo`}</title>
        <style dangerouslySetInnerHTML={{ __html: style }} />
      </head>
      <body>
        <main>
          <Heading title={title} about={describeReport(report)} />
          {body}
        </main>
      </body>
    </html>
  );
  return `<!doctype html>\n${renderToString(page)}\n`;
}
