import { expect, test } from 'vitest';
import { catalogs } from '#libs/sources';
import { createCommands } from './index.ts';

const asker = (...sources) => ({ id: 'slack:U0AAA', sources });
const answer = {
  request: { asker: asker('sql'), origin: { surface: 'http' }, input: { text: 'how many rooms?' } },
  programs: ["return sql.query('SELECT count(*) FROM rooms')"],
  evidence: { calls: [{ source: 'sql', summary: 'SELECT count(*) FROM rooms' }] },
};
const say = (text, by = asker('sql')) =>
  createCommands({ results: { read: async () => answer } }, catalogs)({ input: { text }, asker: by, language: 'en' }, [
    { id: 'earlier' },
  ]);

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
