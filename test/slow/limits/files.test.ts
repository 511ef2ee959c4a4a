import { mkdirSync, mkdtempSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { bundledMain } from '#test/bundle';
import { opsgate } from '#test/launcher';
import { testRun } from '#test/gate';
import { createReader } from '../../../libs/sources/docs/read/index.ts';

const MB = 1_000_000;
const CAPPED = { NODE_OPTIONS: '--max-old-space-size=192' };

/** A number stands for that many bytes of nothing, which take no room on disk. */
function folderWith(files: Record<string, string | number>) {
  const folder = mkdtempSync(join(tmpdir(), 'opsgate-limits-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  mkdirSync(join(folder, 'team'));
  for (const [name, content] of Object.entries(files)) {
    writeFileSync(join(folder, name), typeof content === 'string' ? content : '');
    if (typeof content === 'number') truncateSync(join(folder, name), content);
  }
  return folder;
}

const many = <T>(count: number, entry: (index: number) => [string, T]) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => entry(index)));

const command = (args: string[], files: Record<string, string | number>, input?: string) =>
  opsgate(args, { cwd: folderWith(files), env: CAPPED }, input);

const refusal = (words: string) => ({
  code: 1,
  stderr: expect.stringMatching(new RegExp(`^.{0,200}${words}.{0,200}\n$`)),
});

const recipe = (index: number): [string, string] => [
  `team/${index}.yaml`,
  JSON.stringify({
    name: `order_${index}`,
    description: 'One order',
    params: { code: { type: 'string' } },
    phrases: [`order {code} in shop${index}`, `order {code} order`],
    program: 'return 1 //'.padEnd(index === 0 ? 100_000 : 0, 'x'),
  }),
];

describe('the command line', () => {
  test('reads the largest .env, notes, set of recipes and line', { timeout: 180_000 }, async () => {
    const files = { '.env': '# note\n'.repeat(MB / 7), 'team/notes.md': 'x'.repeat(8_000), ...many(500, recipe) };
    const lines = [
      JSON.stringify({ text: 'order A1 in shop499' }).padEnd(0.99 * MB),
      JSON.stringify({ text: 'order '.repeat(50) }),
    ];
    const { stdout, stderr } = await command(['classify'], files, lines.join('\n'));
    expect(stderr).toBe('');
    expect(
      stdout
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line).recipe),
    ).toEqual(['team.order_499', null]);
  });

  test.each([
    ['.env', ['ask', 'list zones'], { '.env': 4_000 * MB }, 'larger than 1 MB'],
    ['opsgate.yaml', ['up'], { 'opsgate.yaml': 4_000 * MB }, 'larger than 1 MB'],
    ['a program', ['run', 'big.js'], { 'big.js': 4_000 * MB }, 'larger than 400 kB'],
    ['a team file', ['classify'], { 'team/big.yaml': 4_000 * MB }, 'larger than 1 MB'],
    ['team recipes', ['classify'], many(2_000, recipe), 'the limit is 500'],
    ['team notes', ['classify'], many(300, (index) => [`team/${index}.md`, '가'.repeat(3_000)]), 'room for 8000'],
  ])('refuses too much of %s in one line', async (_, args, files, words) => {
    expect(await command(args, files)).toMatchObject(refusal(words));
  });

  test.each([
    [['run', '-'], 'larger than 400 kB'],
    [['classify'], 'larger than 1 MB'],
  ])('%j stops reading an input that never ends', async (args, words) => {
    const script = ['-c', '"$@" < /dev/zero', 'sh', process.execPath, bundledMain(), ...args];
    expect(await opsgate(script, { cwd: folderWith({}), env: CAPPED, program: 'sh' })).toMatchObject(refusal(words));
  });
});

describe('runbooks', () => {
  function search(files: Record<string, string | number>, words: string) {
    const instances = [{ name: 'default', variables: { RUNBOOKS_DIR: folderWith(files) } }];
    return createReader({ instances }).open(testRun().run).functions['docs.search']!(words);
  }

  test('the longest words find the end of the longest page', async () => {
    const files = { 'long.md': ' failover'.padStart(500_000, 'some words\n') };
    expect(await search(files, ' failover'.padStart(1_000, 'no '))).toMatchObject({ pages: [{ id: 'long.md' }] });
    await expect(search(files, 'no '.repeat(300_000))).rejects.toThrow('1000');
  });

  test('a folder of too much is refused unread', async () => {
    await expect(
      search(
        many(1_000, (index) => [`${index}.md`, 500_000]),
        'failover',
      ),
    ).rejects.toThrow('50 MB');
    await expect(
      search(
        many(20_001, (index) => [`${index}.md`, '']),
        'failover',
      ),
    ).rejects.toThrow('20,000 pages');
  });
});
