import { expect, test } from 'vitest';
import { catalogs } from '#libs/sources';
import { allCommands } from '../../services/ingest/operator.ts';
import { createClassifier } from './classify.ts';

const classify = createClassifier(catalogs);

test.each(allCommands(catalogs).filter(({ isTentative }) => !isTentative))(
  'the command $name is its own recipe',
  ({ name, intent, example }) => {
    for (const text of Object.values(example)) expect(classify(text), text).toMatchObject({ intent, recipe: name });
  },
);

test.each([
  ['help', 'other', 'help'],
  ['안녕하세요', 'other', 'help'],
  ['thanks!', 'other', 'thanks'],
  ['ssl mode example.com', 'read', 'ssl.mode'],
  ['404s on api.example.com yesterday', 'read', 'form'],
  ['create a bucket called backups', 'write', 'r2.create'],
  ['why is checkout slow?', 'read', null],
  ['add a cache rule for /img on example.com', 'write', null],
  ['tell me a joke', 'other', null],
  // This is an undo only in a conversation that made the record.
  ['delete the A record a.example.com', 'forbidden', null],
])('%j is %s, with the recipe %s', (text, intent, recipe) => {
  expect(classify(text)).toMatchObject({ intent, recipe });
});

test('a command gives its values', () => {
  expect(classify('close acme/app#12 #15').params).toEqual({ repository: 'acme/app', numbers: [12, 15] });
});

test('a change has its recipe even when its action is off by default', () => {
  const refusal = { en: 'That is off.', ko: '꺼져 있습니다.' };
  const optIn = catalogs.map(({ phrasing, ...catalog }) => ({
    ...catalog,
    phrasing: { ...phrasing, changes: phrasing.changes.map((rule) => ({ refusal, ...rule })) },
  }));
  expect(createClassifier(optIn)('create a bucket called backups')).toEqual({
    intent: 'write',
    recipe: 'r2.create',
    params: { name: 'backups' },
  });
});
