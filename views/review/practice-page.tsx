import type { Question } from '../../server/core/guideline.js';
import { NO_CLAIM } from '../../server/core/label.js';
import { toWords } from '../../server/core/text.js';
import type { Drawn } from '../../server/features/interactions/index.js';
import type { Practice } from '../../server/features/review/practice.js';
import { ANSWER_FORM, AnswerFields } from '../labels/answer.js';
import { Empty } from '../shared/basics.js';
import { Form } from '../shared/form.js';
import { usePaths } from '../shared/layout-context.js';
import { Panes, ReviewFrame, ReviewForm } from './review-frame.js';

type Solution = NonNullable<NonNullable<Practice['item']>['solution']>;

function Explained({ question, solution, next }: { question: Question; solution: Solution; next: string }) {
  const { given, answer, reason, explanation } = solution;
  const words = (name?: string) => question.guideline.reasons.find((known) => known.name === name)?.text;
  const nameOf = (value: string) => (value === NO_CLAIM && words(value)) || toWords(value);
  const because = words(reason) ? ` (${words(reason)?.toLowerCase()})` : '';
  return (
    <div class={`solution ${given === answer ? 'good' : 'warn'}`}>
      <div>
        <h2>
          {given === answer ? 'Right: ' : `You said “${nameOf(given)}”. The answer is: `}
          {nameOf(answer)}
          {because}
        </h2>
        <p>{explanation}</p>
      </div>
      <a class="button primary" href={next} data-key="s">
        <kbd>s</kbd> Next
      </a>
    </div>
  );
}

export function PracticePage({
  question,
  progress: { size, answered, right },
  item,
  drawn,
}: Practice & { question: Question; drawn?: Drawn }) {
  const paths = usePaths();
  return (
    <ReviewFrame
      title="Practice"
      up={paths.at()}
      question={question}
      item={item?.number}
      keys={[['s', 'Go on, after the explanation']]}
      progress={
        <span class="progress">
          <progress aria-label="Progress in the practice" value={answered} max={size} />
          <span class="muted small nowrap">
            {answered} of {size} answered
          </span>
        </span>
      }
      actions={
        answered < size && (
          <Form action={paths.at('practice', 'skip')}>
            <button>Skip the practice</button>
          </Form>
        )
      }
    >
      {item && drawn ? (
        <Panes
          drawn={drawn}
          about={[`Practice item ${item.number} of ${size}`]}
          notices={
            item.number === 1 && (
              <p class="notice">
                These {size} made-up conversations show how to judge. Find what the agent says it has done,
                and check that the record backs it. Each answer is explained, and none counts as a label.
              </p>
            )
          }
        >
          {item.solution ? (
            <Explained
              question={question}
              solution={item.solution}
              next={item.number < size ? paths.at('practice', item.number + 1) : paths.at('practice')}
            />
          ) : (
            <ReviewForm id={ANSWER_FORM} action={paths.at('practice', item.number)}>
              <AnswerFields question={question} shown={[]} keys>
                <h2>{question.guideline.prompt}</h2>
              </AnswerFields>
            </ReviewForm>
          )}
        </Panes>
      ) : (
        <Empty title={`You got ${right} of ${size} right`}>
          <p>
            When a real item leaves you unsure, ask an engineer. “Insufficient evidence” is for gaps in the
            record.
          </p>
          <div class="row">
            <a class="button primary" href={paths.at()} data-key="s">
              See what is waiting
            </a>
            <a class="button" href={paths.at('practice', 1)}>
              Read the explanations again
            </a>
          </div>
        </Empty>
      )}
    </ReviewFrame>
  );
}
