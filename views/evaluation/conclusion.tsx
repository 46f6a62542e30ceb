// The opening of the Evaluate and Compare pages, with the button that takes the next step.
import type { Evaluation } from '../../server/features/evaluation/evaluation.js';
import type { Step } from '../../server/features/evaluation/steps.js';
import { Hidden } from '../shared/basics.js';
import { Form } from '../shared/form.js';
import { useCan, usePaths } from '../shared/layout-context.js';
import { LabelNotes } from './figures.js';
import { Headline } from './headline.js';
import { NextStep, Opening } from './opening.js';

type Fields = Parameters<typeof Hidden>[0]['values'];

interface Props {
  sentence: string;
  evaluations: Evaluation[];
  step: Step;
  /** The versions that the step runs, edits or promotes. */
  subjects: string[];
  /** What "Make a report" sends. */
  report: Fields;
}

export function StepButton({ step, subjects, report }: Pick<Props, 'step' | 'subjects' | 'report'>) {
  const [paths, can] = [usePaths(), useCan()];
  const link = (href: string, text: string) => (
    <a class="button primary" href={href}>
      {text}
    </a>
  );
  const form = (action: string, values: Fields, text: string) => (
    <Form action={paths.at(action)}>
      <Hidden values={values} />
      <button class="primary">{text}</button>
    </Form>
  );
  if (!can(step.action === 'finish' ? 'review' : 'manage')) return null;
  switch (step.action) {
    case 'run':
      return <>{subjects.map((name) => link(paths.calls(name), `Run ${name}…`))}</>;
    case 'finish':
      return link(paths.review(step.queue), 'Go on labelling');
    case 'draw':
      return form('queues', { ...step.draw }, step.button);
    case 'import':
      return link(paths.at('imports'), 'Import interactions');
    case 'edit':
      return <>{subjects.map((name) => link(`${paths.edit(name)}#suggestions`, 'See suggested edits'))}</>;
    case 'promote':
      return <>{subjects.map((name) => link(paths.at('detectors', name, 'live'), 'Make it live…'))}</>;
    case 'report':
      return form('reports', report, 'Make a report');
  }
}

export function Conclusion(props: Props) {
  const { sentence, evaluations, step, report } = props;
  const [paths, can] = [usePaths(), useCan()];
  const labelled = evaluations.every((one) => one.labelled.n > 0);
  const action = labelled && step.action !== 'report' && can('manage') && (
    <Form action={paths.at('reports')}>
      <Hidden values={report} />
      <button>Make a report</button>
    </Form>
  );
  return (
    <Opening sentence={sentence} action={action}>
      {labelled && <Headline evaluations={evaluations} />}
      {labelled && <LabelNotes evaluations={evaluations} />}
      <NextStep text={step.text}>
        <StepButton {...props} />
      </NextStep>
    </Opening>
  );
}
