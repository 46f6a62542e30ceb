// The list's filters as the options of a command.
import { InvalidArgumentError, Option, type Command } from 'commander';
import { z } from 'zod';
import { validate } from '../../core/validate.js';
import { givenFilterSchema, refuseEmptyFilters, type GivenFilter } from './filter.js';

type Name = keyof GivenFilter;

const NAMES = givenFilterSchema.keyof().options.filter((name) => name !== 'q');

function onlyOnce(value: string, earlier: string | undefined): string {
  if (earlier !== undefined) throw new InvalidArgumentError('Give each filter once.');
  return value;
}

function optionFor(name: Name): Option {
  const [flag, schema] = [`--${name.replaceAll('_', '-')}`, givenFilterSchema.shape[name]];
  const about = schema.description?.replace(/^./, (initial) => initial.toLowerCase());
  if (name === 'labelled') return new Option(flag, about);
  const values = schema.unwrap();
  const choices = values instanceof z.ZodEnum ? `: ${values.options.join(', ')}` : '';
  return new Option(`${flag} <value>`, `${about}${choices}`).argParser(onlyOnce);
}

/** Adds the options, and returns the function that reads them once the command runs. */
export function addFilterOptions(command: Command, except?: Name): () => GivenFilter {
  const options = NAMES.filter((name) => name !== except).map((name) => [name, optionFor(name)] as const);
  for (const [, option] of options) command.addOption(option);
  return () => {
    const given = Object.fromEntries(
      options.map(([name, option]): [Name, unknown] => [
        name,
        command.getOptionValue(option.attributeName()),
      ]),
    );
    refuseEmptyFilters(given);
    return validate(givenFilterSchema, given);
  };
}
