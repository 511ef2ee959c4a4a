import { expect, test } from 'vitest';
import { isAsShown } from './drift.ts';

const phrase = (en) => ({ en, ko: en });
const preview = (warnings, more = {}) => ({
  title: phrase('Add the A record www.example.com'),
  before: null,
  after: { content: '192.0.2.1' },
  warnings: warnings.map(phrase),
  highRisk: false,
  ...more,
});
const SAID = ['It is not proxied.', 'It is added beside: A 192.0.2.22, TXT "x".'];
const shown = { ...preview(SAID), action: 'dns:createRecord', instance: 'default', state: 'waiting' };

test.each([
  ['nothing', preview(SAID), true, true],
  ['a warning fewer', preview(SAID.slice(1)), true, false],
  ['a shorter list', preview(['It is added beside: A 192.0.2.22.']), true, false],
  ['a neighbour whose address only begins alike', preview(['It is added beside: A 192.0.2.2.']), false, false],
  ['a new warning', preview(['The zone is paused.']), false, false],
  ['a higher risk', preview(SAID, { highRisk: true }), false, false],
  ['another value', preview(SAID, { after: { content: '192.0.2.9' } }), false, false],
  ['no way back', preview(SAID, { irreversible: phrase('It is final.') }), false, false],
])('with %s to tell them apart, a card of each version is or is not what would be sent', (_, now, first, second) => {
  expect([1, 2].map((version) => isAsShown(now, shown, { version }))).toEqual([first, second]);
});
