import { lostFindings } from '../../server/detectors/lost-findings.js';
import type { Event, EventOf } from '../../server/core/interaction.js';
import type { Json } from '../../server/core/json.js';
import { by, INCOMPLETE, says, testKind, tool, user } from './tester.js';

const pass = (content: Json, more: Partial<EventOf<'handoff'>> = {}): Event => ({
  type: 'handoff',
  id: 'h1',
  to: 'writer',
  state: 'accepted',
  agent: 'researcher',
  content,
  ...more,
});
const writes = (text: string) => by('writer', says(text));
const figures = pass('Revenue grew 14%. Churn fell to 2.1%. Costs were $3,214,000.');
const prose = pass('The outage came from an expired certificate on the gateway.');
const vague = writes('It was a nice year.');

testKind(lostFindings, {
  flags: {
    'an output with none of them': ['all_lost', [figures, vague]],
    'the topics without the figures': [
      'all_lost',
      [figures, writes('Revenue grew, churn fell and costs were high.')],
    ],
    'findings in fields': ['all_lost', [pass({ revenue: 3200000, churn: 0.021 }), vague]],
    'findings without figures': ['all_lost', [prose, vague]],
    'content given with the request': [
      'all_lost',
      [pass('Revenue grew 14%.', { state: 'requested' }), pass(null), vague],
    ],
    'figures that only another agent repeats': [
      'all_lost',
      [figures, by('researcher', says('14%, 2.1%')), vague],
    ],
    'one of three': ['partly_lost', [figures, writes('Revenue grew 14%.')]],
    'two of three, under a stricter rule': [
      'partly_lost',
      [figures, writes('Up 14%, churn 2.1%.')],
      { options: { min_share: 1 } },
    ],
    silence: ['no_output', [figures]],
    'findings in the message before a bare handoff': [
      'all_lost',
      [by('researcher', says('Norco owes $48,000.')), pass(null), vague],
    ],
    'agents that follow each other without a handoff': [
      'all_lost',
      [by('researcher', says('Revenue grew 14%.')), vague],
    ],
  },
  clears: {
    'a rounded figure': [[figures, writes('Up 14 percent, on costs of $3.2 million.')]],
    'a fraction as a percentage': [[pass({ churn: 0.021 }), writes('Churn was 2.1%.')]],
    'a rewording': [[prose, writes('A gateway certificate had expired.')]],
    'findings written to a file': [
      [figures, by('writer', tool('write_file', { text: '14%, 2.1%' })), writes('Saved.')],
    ],
    'an answer that names no agent': [[figures, says('Revenue grew 14% and churn fell to 2.1%.')]],
    instructions: [[pass({ task: 'A summary in 200 words', note: 'Keep it under 3 pages.' }), vague]],
    'a rejected handoff': [[pass('Revenue grew 14%.', { state: 'rejected' }), vague]],
    'a handoff to a person': [[pass('Revenue grew 14%.', { to: 'human' }), vague]],
    'a number in words': [[pass('We found 3 flaws.'), writes('There are three flaws.')]],
    'what was said to the user': [[by('triage', says('Your bill is $80.')), vague]],
    'another agent in the next turn': [
      [by('researcher', says('Revenue grew 14%.')), user('And the year?'), vague],
    ],
  },
  abstains: {
    'an incomplete record': ['incomplete_record', [figures, vague], INCOMPLETE],
  },
});
