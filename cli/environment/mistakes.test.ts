import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { variablesIn } from './env-file.ts';
import { describeMistake, groupMistakes } from './mistakes.ts';

const stoppedBy = async (file: string) => (await groupMistakes(file)).own.map(describeMistake);

test.each([
  ['LOKI_PASSWORD=s3cret#12', 'LOKI_PASSWORD is cut short at its #'],
  ['LOKI_PASSWORD_EU=#s3cret', 'LOKI_PASSWORD_EU is cut short at its #'],
  ['export SQL_URL=postgres://u:s3cret#@db/app', 'SQL_URL is cut short'],
  ['SLACK_BOT_TOKEN: s3cret', 'not NAME: value'],
  ['SQL_URL: postgres://u:s3cret@db/app?sslmode=require', 'not NAME: value'],
  ['LLM_API_KEY s3cret', 'sets nothing'],
  ['set LLM_API_KEY=s3cret', 'sets nothing'],
  ['$env:LLM_API_KEY = "s3cret"', 'sets nothing'],
  ['- LLM_API_KEY=s3cret', 'sets nothing'],
  ['"LLM_API_KEY": "s3cret",', 'sets nothing'],
  ['LLM_API_KEY＝s3cret', 'sets nothing'],
  ['\u200BLLM_API_KEY=s3cret', 'sets nothing'],
  ['LLM_API_KEY=s3cret\u200B', 'invisible character'],
  [String.raw`RUNBOOKS_DIR="C:\new\s3cret"`, 'backslash in double quotes'],
  [String.raw`LOKI_PASSWORD="s3cret\\1"`, 'backslash in double quotes'],
  [String.raw`LOKI_PASSWORD="s3\"cret"`, 'quote that does not end'],
  ['LOKI_PASSWORD=s3cret"', 'quote that does not end'],
  ['OTHER="s3cret\nLLM_MODEL="m"', 'quote that does not end'],
  ['SQL_URL=postgres://u:${DB_PW}@s3cret/app', 'expands none'],
  ['SQL_URL="postgres://u:${DB_PW:-s3cret}@db/app"', 'expands none'],
  ['SQL_URL=postgres://u:$DB_PW@db/app\nDB_PW=s3cret', 'expands none'],
  ['LLM_API_KEY=$(cat s3cret)', 'expands none'],
  ['OPSGATE_DATA_DIR=~/s3cret', 'expands none'],
])('%s stops a command, by its line and cause and with no value', async (line, cause) => {
  const [message, ...more] = await stoppedBy(`# a comment\n\n${line}\n`);
  expect([message, more]).toEqual([expect.stringMatching(/^\.env:3: /), []]);
  expect(message).toContain(cause);
  expect(message).not.toMatch(/s3|cret/);
});

test('a value that goes on in the next line stops a command', async () => {
  expect(await stoppedBy('SLACK_BOT_TOKEN=xoxb-1-\n2-s3cret')).toEqual([expect.stringMatching(/^\.env:2: /)]);
});

test.each([
  ['LOKI_PASSWORD=pa$word1$ # a $HOME comment', 'pa$word1$'],
  ['LOKI_PASSWORD= # none yet', ''],
  ['LOKI_PASSWORD="a#b"', 'a#b'],
  ['LOKI_PASSWORD=👩🏽‍💻', '👩🏽‍💻'],
  [String.raw`LOKI_PASSWORD=C:\new\it's`, String.raw`C:\new\it's`],
])('%s is read as it stands', async (line, value) => {
  expect([await groupMistakes(line), variablesIn(line)]).toEqual([{ own: [], others: [] }, { LOKI_PASSWORD: value }]);
});

test("another program's lines stop nothing, and only a plain mistake in them is named", async () => {
  const { own, others } = await groupMistakes(
    'DATABASE_URL=${HOST}/app\nPEM="a\\nb"\nPASSWORD=ab#cd\nREDIS_HOST: cache',
  );
  expect([own, others.map(({ line }) => line.number)]).toEqual([[], [3, 4]]);
});

test('however a value is written, it is read whole or refused, and single quotes always serve', async () => {
  const value = fc.string({ unit: fc.constantFrom(...'an#$\\{}=:"`'.split('')), minLength: 1, maxLength: 8 });
  await fc.assert(
    fc.asyncProperty(value, fc.constantFrom('', '"', "'"), async (inner, quote) => {
      fc.pre(quote === '' || !inner.includes(quote));
      const line = `LOKI_PASSWORD=${quote}a${inner}${quote}`;
      const isRefused = (await stoppedBy(line)).length > 0;
      const isWhole = variablesIn(line).LOKI_PASSWORD === `a${inner}`;
      expect(isRefused ? quote !== "'" : isWhole, line).toBe(true);
    }),
    { seed: 1, numRuns: 500 },
  );
});
