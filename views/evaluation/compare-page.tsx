import { isRemote, type DiffLine } from '../../server/core/detector.js';
import { versionName } from '../../server/core/names.js';
import { canRun } from '../../server/features/detection/index.js';
import { basisOf, type Basis, type Comparison } from '../../server/features/evaluation/evaluation.js';
import type { Scored } from '../../server/features/evaluation/sample.js';
import { stepAfterComparison } from '../../server/features/evaluation/steps.js';
import { describeComparison, hasTooFewLabels } from '../../server/features/evaluation/wording.js';
import { LiveAction } from '../detection/live.js';
import { Card, Empty, Heading, Hidden, VersionField } from '../shared/basics.js';
import { Diff } from '../shared/diff.js';
import { usePaths } from '../shared/layout-context.js';
import { Page } from '../shared/layout.js';
import { withQuery } from '../shared/paths.js';
import { Conclusion } from './conclusion.js';
import { Differences } from './differences.js';
import { CurveCard, FigureTable } from './figures.js';
import { basisForReport, MethodFolds, Mistakes, NotRun, StillRunning, type Shared } from './measured.js';
import { Fold } from './opening.js';

export function ComparePage({
  versions,
  examples,
  comparison,
  rows,
  diff,
  basis,
}: Shared & { comparison: Comparison; rows: Scored[]; diff?: DiffLine[]; basis?: Basis }) {
  const paths = usePaths();
  const { a, b } = comparison;
  const remote = versions
    .filter(isRemote)
    .map(versionName)
    .filter((name) => [a.detector, b.detector].includes(name));
  const estimated = basis || [comparison.basis, basisOf([a, b])].includes('population');
  const href = (other?: Basis) =>
    withQuery(paths.at('compare'), { a: a.detector, b: b.detector, basis: other });
  const [first, second] = [a, b].map(({ detector }) => versions.find((one) => versionName(one) === detector));
  const promotable = Boolean(
    first?.live && second && second.name === first.name && !second.live && canRun(second),
  );
  const step = stepAfterComparison(comparison, promotable);
  const measured = versions.length > 1 && a.labelled.n > 0 && !a.sampling.unjudged;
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
      ) : (
        <>
          <Conclusion
            sentence={describeComparison(comparison, rows)}
            evaluations={[a, b]}
            step={step}
            subjects={step.action === 'promote' ? [b.detector] : remote}
            report={{ a: a.detector, b: b.detector, basis: basisForReport(basis, comparison.basis) }}
          />
          <Mistakes groups={examples} evaluation={b} />
        </>
      )}
      {diff && versions.length > 1 && remote.length !== 1 && (
        <Card title="What changed in the rule">
          <Diff lines={diff} context={remote.length ? 4 : undefined} />
          {promotable && second && step.action !== 'promote' && (
            <p>
              <LiveAction version={second} runnable />
            </p>
          )}
        </Card>
      )}
      {measured && (
        <div class="card folds">
          <Differences comparison={comparison} />
          <Fold title="All figures">
            <div class={hasTooFewLabels(b) ? 'grid' : 'grid two'}>
              <FigureTable evaluations={[a, b]} />
              {!hasTooFewLabels(b) && <CurveCard evaluations={[a, b]} />}
            </div>
          </Fold>
          <MethodFolds evaluations={[a, b]} basis={basis} href={estimated ? href : undefined} />
        </div>
      )}
    </Page>
  );
}
