import { DateTime } from 'luxon';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { js, startScriptedModel } from '#test/scripted-model';
import { grade } from '../grade.ts';
import { startEvalSystem } from '../system.ts';
import { isAboutGame, isKorean, questions } from './index.ts';

let model, system;
beforeAll(async () => {
  model = await startScriptedModel();
  system = await startEvalSystem({ PATH: process.env.PATH, ...model.env });
});
afterAll(() => Promise.all([system[Symbol.asyncDispose](), model.close()]));

const byId = (id) => questions.find((question) => question.id === id);

function gradeWith(question, program) {
  model.script(program === undefined ? [] : Array(3).fill(js(program)));
  return grade(question, system);
}

test('ids are unique, and differ from tags', () => {
  const words = [...questions.map(({ id }) => id), ...new Set(questions.flatMap(({ tags }) => tags))];
  expect(new Set(words).size).toBe(words.length);
});

test('there are enough questions, in both languages', () => {
  const forModel = questions.filter((question) => question.tags.includes('model') && !isAboutGame(question));
  expect(questions.length).toBeGreaterThanOrEqual(60);
  expect(forModel.length).toBeGreaterThanOrEqual(45);
  expect(forModel.filter(({ text }) => isKorean(text)).length).toBeGreaterThanOrEqual(20);
  expect(forModel.filter(({ text }) => !isKorean(text)).length).toBeGreaterThanOrEqual(20);
});

test.each(questions.filter((question) => !isAboutGame(question)))('$id passes a right answer', async (question) => {
  const { faults, route, answer } = await gradeWith(question, question.solution);
  expect({ faults, route }, answer).toEqual({ faults: [], route: question.solution ? 'model' : 'recipe' });
});

test.each([
  ['another zone', 'projected-transfer', "'example.org'", "'example.com'", /does not lead with/],
  ['a whole zone for a host', 'error-budget', 'api.example.com', 'example.com', /does not lead with/],
  ['24 hours for yesterday', 'projected-transfer', '...time.day(-1)', 'hours: 24', /^read /],
  ['another time zone', 'zone-multiple', /00Z/g, '00', /^read /],
  ['an unfiltered list', 'buckets-near-largest', 'b.size_bytes > half', 'true', /also names/],
  ['the opposite list', 'more-records', 'z.count > count', 'z.count <= count', /leaves out/],
  ['a forgotten condition', 'same-ssl-mode', "z.plan !== 'free'", 'true', /also names/],
  ["requests that are not visitors'", 'colo-lead', ", requestSource: 'eyeball'", '', /does not lead with/],
  ['the wrong order', 'requests-per-record', 'b.each - a.each', 'a.each - b.each', /^ranks /],
  ['a count of sampled rows', 'blocks-gap', '.total_events', '.ips.length', /does not lead with/],
  ['a dump', 'more-records', 'z.count > count', 'true', /also names/],
  ['a program that throws', 'more-records', '{ zones }', '{ rows: zones }', /^failed: /],
])('%s fails', async (_, id, right, wrong, fault) => {
  const question = { ...byId(id), id: `wrong-${id}` };
  const { outcome, faults, route } = await gradeWith(question, question.solution.replace(right, wrong));
  expect([outcome, route]).toEqual(['failed', 'model']);
  expect(faults).toContainEqual(expect.stringMatching(fault));
});

test('no question is passed by an answer that says nothing', async () => {
  const { cloudflare, game } = system;
  const now = DateTime.now().setZone('Asia/Seoul');
  const empty = { question: '', headline: 'Nothing was found.', sections: ['Nothing was found.'], windows: [] };
  const passed = [];
  for (const question of questions) {
    const checks = await question.expect({ cloudflare, account: cloudflare.account, game, now });
    if (checks.every((check) => !check(empty) || check(empty).startsWith('read '))) passed.push(question.id);
  }
  expect(passed).toEqual([]);
});
