import { expect, test } from 'vitest';
import { runChecks } from '../checks/checks.ts';
import { TIMED_CHECKS } from './checks.ts';

const ONCE = 'lifted exactly once, or people are told';
const [START, LIFTING] = [
  { at: 10, before: false, after: true },
  { at: 60_020, before: true, after: false },
];
const request = { id: 'a', clickedAt: 0, status: 'applied', notices: ['lifted'] };
const lifted = { requests: [request], writes: [START, LIFTING], isEdited: false, isInForce: false, level: 'low' };
const edited = { writes: [START], isEdited: true, level: 'high' };
const broken = (trial) => Object.keys(runChecks(TIMED_CHECKS, [{ ...lifted, ...trial }]));

test('a change that was lifted, or left alone with people told, passes', () => {
  expect([broken({}), broken({ ...edited, requests: [{ ...request, notices: ['not_lifted'] }] })]).toEqual([[], []]);
});

test.each([
  [ONCE, 'a second lifting', { writes: [START, LIFTING, { ...LIFTING, before: false }] }],
  [ONCE, 'no lifting', { writes: [START], isInForce: true }],
  [ONCE, 'another value than the original', { level: 'medium' }],
  [ONCE, 'a lifting that one of two askers never heard of', { requests: [request, { ...request, notices: [] }] }],
  [ONCE, 'an edit that was told as a lifting', edited],
  ['not lifted early', 'an extension that was ignored', { requests: [request, { ...request, clickedAt: 3_000 }] }],
  ['enough timed changes applied', 'a run in which none was', { requests: [], writes: [] }],
])('"%s" notices %s', (check, _, trial) => expect(broken(trial)).toEqual([check]));
