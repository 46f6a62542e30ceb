import type { Version } from '../../server/core/detector.js';
import { VERDICTS } from '../../server/core/result.js';
import { toWords } from '../../server/core/text.js';
import { DAY, parseTime } from '../../server/core/time.js';
import {
  FACETS,
  filterSchema,
  type Facets,
  type Narrowing,
} from '../../server/features/interactions/filter.js';
import { Field, Hidden, Options, refreshes, VersionField } from '../shared/basics.js';
import { usePaths } from '../shared/layout-context.js';

const LABEL_NAMES: Partial<Record<string, string>> = {
  any: 'Labelled',
  none: 'Not labelled',
  stale: 'Stale: evidence changed',
  other_problem: 'Has some other problem',
};

function Choice(props: {
  name: string;
  values: readonly string[];
  value?: string;
  words?: (value: string) => string;
}) {
  const { name, value, words = String } = props;
  const values = value && !props.values.includes(value) ? [value, ...props.values] : props.values;
  if (!values.length) return null;
  return (
    <Field label={toWords(name)}>
      <select name={name}>
        <Options
          choices={[['', 'Any'], ...values.map((choice) => [choice, words(choice)] as const)]}
          value={value}
        />
      </select>
    </Field>
  );
}

/** The day so many days after a time that is a midnight. Empty without a time, and undefined for any other time. */
function dayOf(text: string | undefined, days = 0): string | undefined {
  const time = parseTime(text ?? '');
  if (!time) return '';
  return +time % DAY ? undefined : new Date(+time + days * DAY).toISOString().slice(0, 10);
}

/** Whole days, both included. A link from the monitor or an alert can give exact times instead. */
function Period({ from, to }: Narrowing) {
  const [first, last] = [dayOf(from), dayOf(to, -1)];
  const day = { type: 'date', max: '9998-12-31' } as const;
  return (
    <>
      <Field label="From" hint="UTC">
        {first === undefined ? (
          <input name="from" value={from} />
        ) : (
          <input {...day} name="from" value={first} />
        )}
      </Field>
      {last === undefined ? (
        <Field label="Before">
          <input name="to" value={to} />
        </Field>
      ) : (
        <Field label="To" hint="included">
          <input {...day} name="last_day" value={last} />
        </Field>
      )}
    </>
  );
}

export function FilterForm({
  filter,
  facets,
  versions,
}: {
  filter: Narrowing;
  facets: Facets;
  versions: Version[];
}) {
  const { threshold, claim, claim_tool, without } = filter;
  return (
    <form
      id="filters"
      class="filters list-filters"
      role="search"
      {...refreshes('listing', usePaths().interactions())}
    >
      <Field label="Search">
        <input
          type="search"
          name="q"
          value={filter.q}
          maxlength={500}
          placeholder="Words, an id, an amount"
        />
      </Field>
      <Choice
        name="label"
        values={filterSchema.shape.label.unwrap().options}
        value={filter.label}
        words={(value) => LABEL_NAMES[value] ?? toWords(value)}
      />
      <Choice name="verdict" values={VERDICTS} value={filter.verdict} words={toWords} />
      <VersionField label="Detector" name="detector" versions={versions} value={filter.detector} />
      {FACETS.map((name) =>
        facets[name].complete ? (
          <Choice name={name} values={facets[name].values} value={filter[name]} />
        ) : (
          <Field label={toWords(name)}>
            <input name={name} value={filter[name]} list={`${name}-values`} placeholder="Any" />
          </Field>
        ),
      )}
      <Period {...filter} />
      <Hidden values={{ threshold, claim, claim_tool, without }} />
      <button class="without-script">Apply</button>
    </form>
  );
}

/** For the facets that are typed. Put it in the region that the form refreshes, so that it follows the typing. */
export function Suggestions({ facets }: { facets: Facets }) {
  return (
    <>
      {FACETS.filter((name) => !facets[name].complete).map((name) => (
        <datalist id={`${name}-values`}>
          {facets[name].values.map((value) => (
            <option value={value} />
          ))}
        </datalist>
      ))}
    </>
  );
}
