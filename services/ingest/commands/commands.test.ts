import { expect, test } from 'vitest';
import { catalogs } from '#libs/sources';
import { createCommandMatcher } from '#libs/understanding';
import { allCommands, createCommands } from './index.ts';

const asker = (...sources) => ({ id: 'slack:U0AAA', sources });
const answer = {
  request: { asker: asker('sql'), origin: { surface: 'http' }, input: { text: 'how many rooms?' } },
  programs: ["return sql.query('SELECT count(*) FROM rooms')"],
  evidence: { calls: [{ source: 'sql', summary: 'SELECT count(*) FROM rooms' }] },
};
const say = (text, by = asker('sql')) =>
  createCommands({ keeping: { read: () => undefined }, results: { read: async () => answer } }, catalogs)(
    { input: { text }, asker: by, language: 'en' },
    [{ id: 'earlier' }],
  );

test.each(['show code', 'Please show me the code!', ' SHOW  CODE ', '코드 좀 보여줘', '실행한 코드 보기'])(
  '%j shows what ran',
  async (text) => {
    expect((await say(text)).answer.code).toContain(answer.programs[0]);
  },
);

test('someone in the thread who is not granted the source is not shown its code', async () => {
  const reply = await say('show code', asker('cloudflare'));
  expect(reply.status).toBe('refused');
  expect(JSON.stringify(reply)).not.toContain('rooms');
});

test.each([
  'status code breakdown for example.com',
  'pending certificates',
  'why did the stream freeze',
  'recent changes',
])('%j is no command', async (text) => expect(await say(text)).toBeUndefined());

const commands = allCommands(catalogs);
const matchCommand = createCommandMatcher(commands);
const read = (text) => matchCommand(text) && [matchCommand(text).command.name, matchCommand(text).values];

test.each(commands)(
  '$name is understood whatever the case, spacing, politeness and punctuation',
  ({ name, example }) => {
    const { en, ko } = example;
    const spellings = [
      en,
      ko,
      ` ${en.toUpperCase().replaceAll(' ', '  ')}!`,
      `Could you please ${en}?`,
      `${ko.normalize('NFD')}.`,
    ];
    for (const text of spellings) expect(read(text)?.[0], text).toBe(name);
  },
);

test.each([
  ['변경을 좀 동결해 주세요', 'changes.freeze', {}],
  ['승인대기목록 보여줘', 'approvals.pending', {}],
  ['oops, could you roll that back?', 'undo', { before: 'oops, ', rolls: true, change: 'that' }],
  ['save this as a team recipe Rooms.', 'recipes.save', { name: 'Rooms' }],
  ['save as rooms: 열린 방 보여줘', 'recipes.save', { name: 'rooms', phrase: '열린 방 보여줘' }],
  ['rooms로 레시피로 저장해줘', 'recipes.save', { name: 'rooms' }],
  ['remove recipe snow, please', 'recipes.remove', { name: 'snow' }],
  ['file an issue in acme/app-now.', 'issues.file', { repository: 'acme/app-now' }],
  ['file this in `https://github.com/acme/app.js/`', 'issues.file', { repository: 'acme/app.js' }],
  ['close https://github.com/acme/app/issues/7', 'issues.close', { repository: 'acme/app', numbers: [7] }],
  [
    'close #1, #2 and #3 in acme/app as not planned',
    'issues.close',
    { repository: 'acme/app', numbers: [1, 2, 3], notPlanned: true },
  ],
  [
    'acme/app ＃1와 #2를 계획 없음으로 닫아줘',
    'issues.close',
    { repository: 'acme/app', numbers: [1, 2], notPlanned: true },
  ],
  ['unblock 192.0.2.1 now, please', 'undo', { tail: ' 192.0.2.1', unblocks: true }],
  ['캐시 규칙을 좀 되돌려 줘', 'undo', { head: '캐시 규칙', reverses: true }],
])('%j is %s', (text, name, values) => expect(read(text)).toEqual([name, values]));

test.each([
  'no freeze',
  "don't freeze changes",
  '동결 보여줘',
  '동결 해제 알려줘',
  '변경 동결하지 마',
  '변경 동결했어?',
  'save as my thing',
  'close acme/app#1²',
  'close acme/app#1 tomorrow',
  'dropped requests',
  'drop-down menu is broken',
  `freeze${' '.repeat(1_000)}changes`,
])('%j matches no phrase', (text) => expect(read(text)).toBeUndefined());

test('a phrase cannot use a slot that is not declared', () => {
  const says = { en: 'watch {zone}', ko: '{zone} 감시' };
  expect(() => createCommandMatcher([{ name: 'watch', says }])).toThrow('{zone}');
});
