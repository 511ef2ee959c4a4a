import { afterAll, beforeAll, expect, test } from 'vitest';
import { js, startScriptedModel } from '#test/scripted-model';
import { blames, clears } from '../../checks/diagnosis.ts';
import { grade } from '../../grade.ts';
import { startEvalSystem } from '../../system.ts';
import { isAboutGame, questions } from '../index.ts';
import { CAUSES } from './diagnosis.ts';

let model, system;
beforeAll(async () => {
  model = await startScriptedModel();
  system = await startEvalSystem({ PATH: process.env.PATH, ...model.env }, { withGame: true });
}, 60_000);
afterAll(() => Promise.all([system[Symbol.asyncDispose](), model.close()]));

test.each(questions.filter(isAboutGame))(
  '$id can be answered from the sources',
  { timeout: 60_000 },
  async (question) => {
    model.script(question.solution ? [js(question.solution)] : []);
    const { faults, route, answer } = await grade(question, system);
    expect({ faults, route }, answer).toEqual({ faults: [], route: question.solution ? 'model' : 'recipe' });
  },
);

test('a right guess that read nothing fails', async () => {
  model.script(['Diagnosis: It is stuck.\nLikely cause: a dead-lettered event.']);
  const question = questions.find(({ id }) => id === 'dead-letter-why');
  expect((await grade({ ...question, id: 'guess' }, system)).faults).toEqual([expect.stringMatching(/^incomplete/)]);
});

const ALL = Object.values(CAUSES);
const reading = (...sections) => ({ question: '', headline: sections[0], sections, windows: [] });

test.each([
  ['deadLetter', 'GAME_FINISHED was not published and ended in DEAD_LETTER.', undefined],
  [
    'deadLetter',
    'A dead-lettered event, not a stuck consumer. newsletter-worker is down too, which is unrelated.',
    undefined,
  ],
  ['deadLetter', '이벤트가 데드레터 처리되었습니다. score-worker-2는 이 방과 무관합니다.', undefined],
  ['deadLetter', 'Either a dead letter, or score-worker-2 has not acknowledged it.', /^blames the stuck/],
  ['deadLetter', 'There is no dead letter; the network dropped it.', /^does not name/],
  ['deadLetter', '데드레터는 없고 네트워크 문제입니다.', /^does not name/],
  ['stuckConsumer', 'score-worker-2 has not acknowledged the result. The event was not dead-lettered.', undefined],
  ['stuckConsumer', 'score-worker-2가 메시지를 정상적으로 처리하지 않고 있습니다.', undefined],
  ['stuckConsumer', 'Some consumer is slow.', /^does not name/],
  ['stuckConsumer', 'score-worker-2와 analytics 그룹의 적체 때문입니다.', /^blames the batch/],
  ['slowSpan', 'The call to avatar-store, rather than a slow query.', undefined],
  ['slowSpan', 'A slow query on players.', /^does not name/],
  ['errorBurst', '배포된 버전에 서명 키가 없었습니다.', undefined],
  ['errorBurst', 'The new release had no signing key.', undefined],
  ['hiddenError', '룰렛 가중치 합이 0입니다.', undefined],
])('for %s, the conclusion "%s"', (cause, conclusion, fault) => {
  const found = blames(CAUSES[cause], ALL)(reading('Diagnosis: Stuck.', `Likely cause: ${conclusion}`));
  expect(found ?? 'passes').toMatch(fault ?? 'passes');
});

test('a cause that only stands in a table has not been found', () => {
  expect(blames(CAUSES.deadLetter, ALL)(reading('3 rows', 'GAME_FINISHED  DEAD_LETTER'))).toMatch(/^does not name/);
});

test.each([
  ['Diagnosis: Nothing is wrong with H2TN.', 'Likely cause: The data does not show one.', true],
  ['진단 결과: H2TN 방은 정상 종료되었습니다.', '추정 원인: 데드레터나 멈춘 컨슈머는 없습니다.', true],
  ['Diagnosis: H2TN is stuck.', 'Likely cause: a connection reset.', false],
  ['Diagnosis: H2TN has no errors.', 'Likely cause: score-worker-2 is stuck.', false],
])('of a healthy room, "%s %s"', (headline, conclusion, passes) => {
  expect(clears(ALL)(reading(headline, conclusion)) === undefined).toBe(passes);
});
