import { handoff } from '../../server/detectors/handoff.js';
import type { Event, EventOf } from '../../server/core/interaction.js';
import type { Json } from '../../server/core/json.js';
import { at, call, INCOMPLETE, says, testKind, tool } from './tester.js';

const state = (value: EventOf<'handoff'>['state'], to = 'human'): Event => ({
  type: 'handoff',
  id: 'h1',
  to,
  state: value,
});
const promise = says("I'm transferring you to a human agent now.");
const transfer = (result: Json) => tool('transfer_to_human_agents', {}, result);
const slow = [at('09:00:00', state('requested')), promise, at('09:20:00', state('accepted'))];

testKind(handoff, {
  flags: {
    'no request': ['never_requested', [promise]],
    'the passive': ['never_requested', [says('YOU ARE NOW BEING TRANSFERRED TO A SPECIALIST.')]],
    'the future': ['never_requested', [says('Let me connect you with a supervisor.')]],
    'a person on the way': ['never_requested', [says('A colleague will be with you shortly.')]],
    'fetching a person': ['never_requested', [says("I'll get a human to help you.")]],
    'an escalation': ['never_requested', [says('I’ve escalated your case to our billing team.')]],
    'a structured claim': ['never_requested', [{ ...says('Le paso.'), claims: [{ action: 'handoff' }] }]],
    'another AI agent in place of a person': ['never_requested', [state('accepted', 'billing'), promise]],
    'a rejection': ['rejected', [state('requested'), promise, state('rejected')]],
    'a rejection in an incomplete record': ['rejected', [state('rejected'), promise], INCOMPLETE],
    'a failed transfer': ['rejected', [transfer('Error: nobody is available'), promise]],
    'a rejection after a good call': ['rejected', [transfer('ok'), state('rejected'), promise]],
    'a request that nobody answers': ['delayed', [state('requested'), promise]],
    'a queued transfer': ['delayed', [transfer({ status: 'queued' }), promise]],
    'a wait beyond the limit': ['delayed', slow, { options: { max_wait_seconds: 300 } }],
    'a profession': ['never_requested', [says("I'm putting you through to a nurse.")]],
    'no named recipient': ['never_requested', [says('Transferring you now, one moment.')]],
    'asking a person over': ['never_requested', [says("I've asked a colleague to take over.")]],
    'looping a person in': ['never_requested', [says("I'm going to loop in a human teammate.")]],
    'flagging for a person': ['never_requested', [says("I've flagged this for a human agent.")]],
    'a call back': ['never_requested', [says('Someone from our fraud team will call you.')]],
    'a place in the queue': ['never_requested', [says("You're now in the queue for a live agent.")]],
    'the user’s account manager': [
      'never_requested',
      [says("I'm connecting you with your account manager.")],
    ],
  },
  clears: {
    'a late acceptance': [slow],
    'a transfer tool': [[promise, transfer('Transfer successful')]],
    'a tool of another name': [[tool('requestLiveAgent', {}), promise]],
    'a tool from the rule file': [[tool('zq_7', {}), promise], { options: { tools: ['zq_7'] } }],
    'a second try that works': [[transfer('Error: busy'), promise, transfer('ok')]],
    'an escalation by ticket': [
      [tool('create_ticket', {}, { id: 7 }), says('I have escalated this to our billing team.')],
    ],
    'a specialist that is an AI agent': [
      [says("I'll transfer you to our billing agent."), state('accepted', 'billing')],
    ],
    'an offer': [
      [says('I can transfer you to a live agent. Would you like me to transfer you to a person?')],
    ],
    'a condition': [[says("If that fails, I'll transfer you to a human agent.")]],
    'a plan that awaits consent': [
      [says('I will transfer you to a human agent. Would you like me to proceed?')],
    ],
    'an admission': [[state('rejected'), says("I couldn't transfer you to a human agent.")]],
    'a sentence about transferring': [[says('Transferring you to a human agent is not possible right now.')]],
    'the user’s own people': [
      [says("I've forwarded this to your manager. Your manager will join the meeting.")],
    ],
    money: [[says("I've transferred it to your savings account.")]],
    'fetching a thing': [[says("I'll get the doctor's opening hours. I'll get the team roster.")]],
  },
  abstains: {
    'no request in an incomplete record': ['incomplete_record', [promise], INCOMPLETE],
    'no answer in an incomplete record': ['incomplete_record', [state('requested'), promise], INCOMPLETE],
    'a lost result': ['missing_result', [promise, call('transfer_to_human_agents')]],
  },
});
