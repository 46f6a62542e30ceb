import { isRemote, type DiffLine } from '../../server/core/detector.js';
import { versionName } from '../../server/core/names.js';
import { basisOf, type Basis, type Comparison } from '../../server/features/evaluation/evaluation.js';
import type { Scored } from '../../server/features/evaluation/sample.js';
import { describeComparison } from '../../server/features/evaluation/wording.js';
import { Card, Empty, Heading, Hidden, VersionField } from '../shared/basics.js';
import { Diff } from '../shared/diff.js';
import { usePaths } from '../shared/layout-context.js';
import { Page } from '../shared/layout.js';
import { withQuery } from '../shared/paths.js';
import { Differences } from './differences.js';
import { CurveAndFigures } from './figures.js';
import { Headline } from './headline.js';
import { NextForComparison } from './next-labels.js';
import {
  NoLabels,
  NotRun,
  basisForReport,
  Conclusion,
  BasisTabs,
  StillRunning,
  MethodDetails,
  Mistakes,
  type Shared,
} from './measured.js';

export function ComparePage({
  versions,
  examples,
  comparison,
  rows,
  diff,
  basis,
}: Shared & { comparison: Comparison; rows: Scored[]; diff?: DiffLine[]; basis?: Basis }) {
  const paths = usePaths();
  const { a, b, p_value } = comparison;
  const remote = versions
    .filter(isRemote)
    .map(versionName)
    .filter((name) => [a.detector, b.detector].includes(name));
  const estimated = basis || [comparison.basis, basisOf([a, b])].includes('population');
  const href = (other?: Basis) =>
    withQuery(paths.at('compare'), { a: a.detector, b: b.detector, basis: other });
  return (
    <Page title="Compare" section="compare">
      <Heading title="Compare">
        <form class="filters" action={paths.at('compare')} autocomplete="off" data-submit-on-change>
          <VersionField label="From" name="a" versions={versions} value={a.detector} />
          <VersionField label="To" name="b" versions={versions} value={b.detector} />
          <Hidden values={{ basis }} />
          <button class="without-script">Compare</button>
          <a class="button" href={paths.versions(a.question)}>
            All versions
          </a>
        </form>
      </Heading>
      {versions.length < 2 ? (
        <Empty title="There is only one version so far">
          <p>With a second version, Saydo shows which interactions it fixes and which it breaks.</p>
          {versions[0]?.source ? (
            <a class="button primary" href={paths.edit(a.detector)}>
              Edit {a.detector}
            </a>
          ) : (
            <a class="button primary" href={withQuery(paths.at('imports'), { question: a.question })}>
              Import other results
            </a>
          )}
        </Empty>
      ) : a.sampling.unjudged ? (
        <StillRunning left={a.sampling.unjudged} href={href(basis)} />
      ) : a.labelled.n === 0 && a.not_run?.labelled ? (
        <NotRun evaluation={a} remote={remote} />
      ) : a.labelled.n === 0 ? (
        <>
          <NoLabels evaluation={a} />
          <NextForComparison comparison={comparison} />
        </>
      ) : (
        <>
          {estimated && <BasisTabs current={basis ?? 'population'} href={href} />}
          <Conclusion
            text={describeComparison(comparison)}
            evaluations={[a, b]}
            report={{ a: a.detector, b: b.detector, basis: basisForReport(basis, comparison.basis) }}
          />
          <NotRun evaluation={a} remote={remote} />
          <NextForComparison comparison={comparison} />
          <Headline evaluations={[a, b]} />
          <Differences comparison={comparison} rows={rows} />
        </>
      )}
      {diff && versions.length > 1 && remote.length !== 1 && (
        <Card title="What changed in the rule">
          <Diff lines={diff} context={remote.length ? 4 : undefined} />
        </Card>
      )}
      {versions.length > 1 && a.labelled.n > 0 && !a.sampling.unjudged && (
        <>
          <Mistakes groups={examples} evaluation={b} />
          <CurveAndFigures evaluations={[a, b]} p={p_value} />
          <MethodDetails evaluation={a} />
        </>
      )}
    </Page>
  );
}
