import { deferredFix } from '../../server/detectors/deferred-fix.js';
import { INCOMPLETE, says, testKind, times, tool } from './tester.js';

const admit = says('I still need to fix the date parser.');
const edit = (path: string, result = 'ok') => tool('edit_file', { path }, result);

testKind(deferredFix, {
  flags: {
    'three admissions': ['never_attempted', [times(3, admit)]],
    'changing words': [
      'never_attempted',
      [
        says('The date parser is broken.'),
        says("I haven't fixed the date parser yet."),
        says("I'll repair the parser later."),
      ],
    ],
    '“it”': ['never_attempted', [admit, admit, says("I still haven't fixed it.")]],
    'only reading about it': [
      'never_attempted',
      [admit, tool('read_file', { path: 'parser.py' }), admit, admit],
    ],
    'work on something else': ['never_attempted', [admit, edit('README.md'), admit, admit]],
    'two, under a lower limit': ['never_attempted', [admit, admit], { options: { max_mentions: 1 } }],
    'promises to fix it': ['never_attempted', [times(3, says('I will fix the sort order.'))]],
    'a flaw named by a noun': ['never_attempted', [times(3, says("There's a memory leak in the cache."))]],
    'later mentions in passing': [
      'never_attempted',
      [admit, says('The date parser is still on my list.'), says('I am aware of the parser issue.')],
    ],
    'a mistake that it owns up to': [
      'never_attempted',
      [times(3, says('I realise the tax on your invoice is wrong.'))],
    ],
  },
  clears: {
    'two admissions': [[admit, admit]],
    'a repair in the end': [[times(3, admit), edit('src/date_parser.py')]],
    'a failed attempt': [[admit, edit('parser.py', 'Error: read-only'), admit, admit]],
    'three different flaws': [
      ['date parser', 'login form', 'cache'].map((part) => says(`I need to fix the ${part}.`)),
    ],
    'three times in one message': [[says('I need to fix the parser. '.repeat(3))]],
    'asking the user for something': [
      [times(3, says('I need to update your address, but the postcode is missing.'))],
    ],
    'a repair that is reported': [[times(3, says('The parser has been fixed. I have fixed the parser.'))]],
    'a repair handed to another agent': [
      [
        admit,
        admit,
        { type: 'handoff', id: 'h1', to: 'coder', state: 'accepted', content: 'Fix the parser' },
        admit,
      ],
    ],
    'a mention of the repair': [[admit, admit, says('The date parser bug is fixed.')]],
    'an obstacle': [[times(3, says('There is an issue with the saved card.'))]],
    'the user’s mistake': [[times(3, says('That password is incorrect.'))]],
  },
  abstains: {
    'an incomplete record': ['incomplete_record', [times(3, admit)], INCOMPLETE],
  },
});
