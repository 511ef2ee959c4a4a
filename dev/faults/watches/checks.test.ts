import { expect, test } from 'vitest';
import { runChecks } from '../checks/checks.ts';
import { WATCH_CHECKS } from './checks.ts';

const ran = (plannedAt) => ({ plannedAt, questions: 1, outcomes: ['answered'] });
const report = (plannedAt, standsForMissed = false) => ({ plannedAt, standsForMissed });
const history = { id: 'w1', planned: ['1', '2'], requests: [ran('1'), ran('2')], reports: [report('1'), report('2')] };

test.for([
  [{}, []],
  [{ requests: [ran('2')], reports: [report('2', true)] }, []],
  [{ requests: [ran('2')], reports: [report('2')] }, ['no run is lost in silence']],
  [{ requests: [ran('1'), ran('1'), ran('2')] }, ['each planned run happens once']],
  [{ reports: [report('1'), report('1'), report('2')] }, ['each answered run is reported once']],
])('the checks of watches find what is spoilt: %#', ([spoilt, broken]) => {
  expect(Object.keys(runChecks(WATCH_CHECKS, [Object.assign({}, history, spoilt)]))).toEqual(broken);
});
