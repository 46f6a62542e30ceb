// What a report's figures rest on.
import { describeCaveats } from '../../server/features/evaluation/index.js';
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
import { Bullets } from '../evaluation/figures.js';
import { Fold } from '../evaluation/opening.js';
import { SamplingDesign } from '../evaluation/sampling.js';
import { Table } from '../shared/basics.js';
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
  const { evaluations, versions, agreement } = report;
  const exclusions = exclusionsOf(report);
  return (
    <>
      <Fold title="Versions">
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
      </Fold>
      <Fold title="What the figures rest on">
        <Bullets sentences={[...describeCaveats(evaluations), ...describeGuideline(report)]} />
        <h2>Sampling design</h2>
        <SamplingDesign evaluation={subjectOf(report)} />
        <h2>Exclusions</h2>
        {exclusions.length === 0 && <p>{NO_EXCLUSIONS}</p>}
        <Rows name="Exclusions" head={['Left out', 'Interactions']} rows={exclusions} />
        <h2>Reviewer agreement</h2>
        <p>{describeAgreement(agreement)}</p>
        <Rows name="Agreement of each two reviewers" head={PAIR_COLUMNS} rows={pairRows(agreement)} />
      </Fold>
      <Fold title="Method, limits and fingerprint">
        <Bullets sentences={describeLimits(report)} />
        <p class="muted small">
          {HOW_TO_VERIFY} <code class="below">{fingerprint}</code>
        </p>
      </Fold>
    </>
  );
}
