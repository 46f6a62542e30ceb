import type { ComponentChildren } from 'preact';
import { Field, Options } from './basics.js';

/** Reloads the page for another question. `children` are further fields. */
export function QuestionPicker(props: {
  action: string;
  questions: string[];
  value: string;
  children?: ComponentChildren;
}) {
  return (
    <form class="filters" action={props.action} autocomplete="off" data-submit-on-change>
      <Field label="Question">
        <select name="question">
          <Options choices={props.questions.map((name) => [name, name])} value={props.value} />
        </select>
      </Field>
      {props.children}
      <button class="without-script">Show</button>
    </form>
  );
}
