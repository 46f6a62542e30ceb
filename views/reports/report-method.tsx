// What a report's figures rest on.
import type { OpenReport } from '../../server/features/reports/report.js';
import {
  describeAgreement,
  describeGuideline,
  describeLimits,
  describeOrigin,
  exclusionsOf,
  HOW_TO_VERIFY,
  NO_EXCLUSIONS,
  PAIR_COLUMNS,
  pairRows,
  subjectOf,
} from '../../server/features/reports/wording.js';
import { SamplingDesign } from '../evaluation/sampling.js';
import { Card, Table } from '../shared/basics.js';
import { Diff } from '../shared/diff.js';

function Rows({ name, head, rows }: { name: string; head: string[]; rows: (string | number)[][] }) {
  if (!rows.length) return null;
  return (
    <Table name={name} head={head}>
      {rows.map(([first, ...cells]) => (
        <tr>
          <th scope="row">{first}</th>
          {cells.map((cell) => (
            <td>{cell.toLocaleString('en')}</td>
          ))}
        </tr>
      ))}
    </Table>
  );
}

export function ReportMethod({ open: { report, diff, fingerprint } }: { open: OpenReport }) {
  const { versions, agreement } = report;
  const exclusions = exclusionsOf(report);
  return (
    <>
      <Card title="Versions">
        {versions.map((version) => (
          <>
            <p>
              <b>{version.detector}</b>: {describeOrigin(version)}
              <small class="below">
                SHA-256 <code>{version.hash}</code>
              </small>
            </p>
            {version.source && !diff && <pre class="code">{version.source}</pre>}
          </>
        ))}
        {diff && <Diff lines={diff} />}
      </Card>
      <Card title="Guideline">
        <p>{describeGuideline(report).join(' ')}</p>
      </Card>
      <Card title="Sampling design">
        <SamplingDesign evaluation={subjectOf(report)} />
      </Card>
      <Card title="Exclusions">
        {exclusions.length === 0 && <p>{NO_EXCLUSIONS}</p>}
        <Rows name="Exclusions" head={['Left out', 'Interactions']} rows={exclusions} />
      </Card>
      <Card title="Reviewer agreement">
        <p>{describeAgreement(agreement)}</p>
        <Rows name="Agreement of each two reviewers" head={PAIR_COLUMNS} rows={pairRows(agreement)} />
      </Card>
      <Card title="Method and limits">
        <ul class="bullets">
          {describeLimits(report).map((sentence) => (
            <li>{sentence}</li>
          ))}
        </ul>
        <p class="muted small">
          {HOW_TO_VERIFY} <code class="below">{fingerprint}</code>
        </p>
      </Card>
    </>
  );
}
