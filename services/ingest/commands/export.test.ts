import { expect, test } from 'vitest';
import { emptyEvidence, replyTo } from '#libs/messages';
import { toCsv } from '#libs/replies';
import { catalogs } from '#libs/sources';
import { createCommandMatcher } from '#libs/understanding';
import { replyView } from '../console/reply-view.ts';
import { richView } from '../slack/view/answer.ts';
import { exportTables } from './export-tables.ts';
import { exportCommand } from './export.ts';
import { allCommands } from './index.ts';

const matchCommand = createCommandMatcher(allCommands(catalogs));

test.each([
  'csv',
  'csv please',
  'CSV?',
  'as csv for the auditor',
  'export that',
  'export this to Excel',
  'can I get that as a CSV file?',
  'could you send me the results as a spreadsheet, thanks',
  'give me a csv of that',
  'download the table',
  'as a file please',
  'csv로 줘',
  'CSV 파일로 뽑아주세요',
  '엑셀로 받을 수 있을까요',
  '파일로 주세요',
  '이거 엑셀로 좀 보내줘',
  '감사 제출용으로 csv 부탁드려요',
  '그 결과를 내보내줘',
  '엑셀 다운로드 가능한가요?',
])('%j asks for the last answer as CSV', (text) => expect(matchCommand(text)?.command.name).toBe('answer.csv'));

test.each([
  'export example.com as a zone file',
  'export dns records example.org',
  'csv files blocked today',
  'csv for example.com',
  'top paths yesterday as csv',
  'csv downloads',
  'and .csv?',
  'download traffic',
  'file this',
  'save this as rooms',
  'no csv',
  'example.org 존파일 export 해줘',
  'csv 파일 요청 수',
  '엑셀 파일 차단해줘',
  '파일 줘',
  '다운',
])('%j does not', (text) => expect(matchCommand(text)?.command.name).not.toBe('answer.csv'));

const table = (label, ...cells) => ({ columns: [{ label, kind: 'text' }], rows: cells.map((cell) => [cell]) });
const lines = (csv) => csv.slice(1).trimEnd().split('\r\n');
const filesOf = (answer, data?) => exportTables({ answer, data }, 'en').map((each) => lines(toCsv([each])));

test('each table and each chart is a file, and a table without rows is none', () => {
  const series = [{ title: 'Sent', kind: 'bytes', points: [{ at: '2026-09-15T00:00:00Z', value: 1_234_567 }] }];
  expect(filesOf({ tables: [table('A', '=1+1'), table('B'), table('C', 'c')], series })).toEqual([
    ['"A"', `"'=1+1"`],
    ['"C"', '"c"'],
    ['"From","Sent (B)"', '"2026-09-15T00:00:00Z",1234567'],
  ]);
});

test.each([
  [0.123456789, ['"value"', '0.123456789']],
  ['-12345678901234567890.50', ['"value"', '-12345678901234567890.50']],
  [{ total: { bytes: 1_234_567 }, coverage: { read: ['example.com'] } }, ['"total.bytes"', '1234567']],
  [{ headline: 'Fine', coverage: 93.5, owner: '@ops' }, ['"coverage","owner"', `93.5,"'@ops"`]],
  [
    { items: [{ name: 'www', proxied: false, ttl: null }] },
    ['"items.name","items.proxied","items.ttl"', '"www","false",'],
  ],
])('the data %j is one row, with exact values', (data, file) => expect(filesOf({}, data)).toEqual([file]));

test('facts are the row when the data does not fit in one', () => {
  const data = { total: 2, items: [{ id: 1 }, { id: 2 }] };
  expect(filesOf({ facts: [{ label: 'Mode', value: 'Full' }] }, data)).toEqual([['"Mode"', '"Full"']]);
  expect(filesOf({}, data)).toEqual([]);
});

const request = {
  id: 'now',
  asOf: '2026-09-15T03:00:00Z',
  asker: { id: 'slack:U0AAA', sources: ['sql'] },
  origin: { surface: 'slack', channel: 'C0OPS' },
  conversation: 'thread',
  language: 'en',
  timezone: 'UTC',
  input: { text: 'csv' },
};
const evidence = { ...emptyEvidence(request.asOf), calls: [{ source: 'sql' }] };
const answer = {
  headline: 'Two rooms',
  paragraphs: ['• delete zone'],
  tables: [table('Room', 'lobby'), table('N', 1)],
};
const earlier = { request, status: 'answered', answer, evidence };
const asked = { id: 'earlier', text: 'which rooms?' };

async function exported(reply, { history = [asked], ...changes } = {}) {
  const context = {
    results: { read: async (id) => (id === asked.id ? reply : undefined) },
    redis: { get: async () => null },
    concealer: () => ({ concealAll: async (json) => json }),
  };
  return replyTo(request, await exportCommand.run(context, { ...request, ...changes }, {}, history));
}

test.each([
  ['no answer', 'clarify', /no answer from the last day/, earlier, { history: [] }],
  ['no conversation', 'clarify', /--conversation/, earlier, { conversation: 'key:now' }],
  ['an expired answer', 'clarify', /no longer kept/, undefined, {}],
  ['a failure', 'clarify', /not an answer/, { ...earlier, status: 'failed' }, {}],
  ['a change', 'clarify', /not an answer/, { ...earlier, cards: [] }, {}],
  ['prose', 'clarify', /no rows or figures/, { ...earlier, answer: { headline: 'Fine' }, data: 'Fine' }, {}],
  ['no grant', 'refused', /used sql/, earlier, { asker: { sources: ['cloudflare'] } }],
  [
    'a private answer',
    'refused',
    /direct message/,
    { ...earlier, evidence: { ...evidence, personalSources: ['sql'] } },
    {},
  ],
])('with %s, nothing is exported and the reply says why', async (_, status, why, reply, changes) => {
  const [en, ko] = await Promise.all(
    ['en', 'ko'].map((language) =>
      exported(reply, { ...changes, language }).then(
        (result) => [result.status, result.answer],
        (error) => [error.failure, { headline: error.phrase[language] }],
      ),
    ),
  );
  expect(en).toEqual([status, { headline: expect.stringMatching(why) }]);
  expect(ko).toEqual([status, { headline: expect.stringMatching(/[가-힣]/) }]);
});

test('an export that was refused to someone else does not hide the answer before it', async () => {
  const history = [asked, { id: 'refused', text: 'csv please' }];
  expect((await exported(earlier, { history })).answer.tables).toEqual(answer.tables);
});

test('the export of a partial answer is partial, and says why', async () => {
  const partial = { complete: false, notices: ['One replica gave no answer.'] };
  const reply = await exported({ ...earlier, evidence: { ...evidence, ...partial } });
  expect(reply.evidence).toMatchObject({ ...partial, calls: [] });
});

test('Slack gets a file for each table, however short, and is told if the upload fails', async () => {
  const reply = await exported(earlier);
  const { content, files } = richView(reply);
  expect(files().map((file) => lines(file.content))).toEqual([
    ['"Room"', '"lobby"'],
    ['"N"', '1'],
  ]);
  expect(JSON.stringify(content)).not.toContain('lobby');
  expect(JSON.stringify(richView(reply, 'missing_scope').content)).toContain('could not be uploaded (missing_scope)');
});

test('the console gets the tables, and makes no button of the repeated text', async () => {
  const { tables, paragraphs } = replyView(await exported(earlier), undefined);
  expect(tables.map(({ rows }) => rows)).toEqual([[['lobby']], [['1']]]);
  expect(paragraphs.flatMap(({ questions }) => questions)).toEqual([]);
});
