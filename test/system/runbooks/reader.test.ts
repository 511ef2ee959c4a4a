import { execFileSync } from 'node:child_process';
import { mkdir, mkdtemp, rm, symlink, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { catalogs } from '#libs/sources';
import { createMatcher } from '#libs/understanding';
import { testRun } from '#test/gate';
import { catalog } from '../../../libs/sources/docs/catalog/index.ts';
import { openSearchIndex } from '../../../libs/sources/docs/read/search-index.ts';
import { createReader } from '../../../libs/sources/docs/read/index.ts';

async function folderWith(files: Record<string, string | Buffer>, overrides = {}) {
  const parent = await mkdtemp(join(tmpdir(), 'opsgate-runbooks-'));
  onTestFinished(() => rm(parent, { recursive: true }));
  const root = join(parent, 'pages');
  async function write(name, content) {
    await mkdir(dirname(join(root, name)), { recursive: true });
    await writeFile(join(root, name), content);
  }
  for (const [name, content] of Object.entries(files)) await write(name, content);
  const { run, evidence } = testRun(overrides);
  const session = createReader({
    instances: [{ name: 'default', variables: { RUNBOOKS_DIR: root } }],
  }).open(run);
  const [search, fetch] = [session.functions['docs.search'], session.functions['docs.fetch']];
  return {
    root,
    write,
    evidence,
    search,
    fetch,
    runbook: (words) => session.runbook(words),
    idsFor: async (words) => (await search(words)).pages.map(({ id }) => id),
  };
}

const PAGES = {
  'dead.md': '# 데드 레터\n\n큐가 멈췄다면 재시도를 확인한다.',
  'cache.md': '# 캐시무효화\n\nredis의 결과를 비운다.',
  'avatar.md': '# Timeouts\n\nfetchAvatars was retrying in score_worker.',
};

test('a runbook is linked only if it is about a whole phrase', async () => {
  const { runbook } = await folderWith({
    'tls.md':
      '---\ntags: [인증서 만료]\nurl: https://wiki.example.com/tls\n---\n# Expired certificates\nSee error 526.',
    'login.md': '---\nurl: javascript:alert(1)\n---\n# Login errors\nWatch the error rate. An origin takes 522 ms.',
  });
  const tls = { id: 'tls.md', title: 'Expired certificates', url: 'https://wiki.example.com/tls' };
  for (const words of ['error 526, login', 'certificate expires', 'outage, 인증서가 만료']) {
    expect(await runbook(words)).toEqual(tls);
  }
  expect(await runbook('login error')).toEqual({ id: 'login.md', title: 'Login errors' });
  expect(await runbook('error 522, origin errors, error rate, the,')).toBeUndefined();
});

test.each([
  ['데드레터를', 'dead.md'],
  ['데드 레터에서는', 'dead.md'],
  ['큐를', 'dead.md'],
  ['멈춤', 'dead.md'],
  ['재시도', 'dead.md'],
  ['데드레터'.normalize('NFD'), 'dead.md'],
  ['캐시 무효화가', 'cache.md'],
  ['REDIS가', 'cache.md'],
  ['ｒｅｄｉｓ', 'cache.md'],
  ['결과', 'cache.md'],
  ['timeout', 'avatar.md'],
  ['retries', 'avatar.md'],
  ['fetchavatars', 'avatar.md'],
  ['score-worker', 'avatar.md'],
  ['timeuts', 'avatar.md'],
])('"%s" finds %s alone', async (words, id) => {
  expect(await (await folderWith(PAGES)).idsFor(words)).toEqual([id]);
});

test.each(['kubernetes', '결제가 안 돼요', 'what is the', '?!'])('"%s" finds nothing', async (words) => {
  expect(await (await folderWith(PAGES)).idsFor(words)).toEqual([]);
});

test('pages are read as editors really save them', async () => {
  const { idsFor, fetch } = await folderWith({
    'windows.MD': '\uFEFF---\r\ntitle: Failover\r\ntags: [전환, 503]\r\n---\r\nPromote the replica.\r\n',
    'broken.md': '---\ntitle: [unclosed\n---\nDrain the node.',
    'script.md': 'Run this:\n```sh\n# a comment\n```',
    ['장애.md'.normalize('NFD')]: '본문',
  });
  expect(await fetch('./windows.MD')).toMatchObject({ title: 'Failover', text: 'Promote the replica.' });
  expect([await idsFor('503'), await idsFor('drain')]).toEqual([['windows.MD'], ['broken.md']]);
  expect(await fetch('script.md')).toMatchObject({ title: 'script' });
  expect(await fetch('장애.md')).toMatchObject({ text: '본문' });
});

test.each([
  '--- \ntags: [정산]\n---\t\n# Payout: late\nText',
  '\n---\ntags:\n- 정산\ntitle: Payout: late\n...\nText',
  '---\n# Owned by billing\nTitle:\u00A0"Payout: late" # short\nkeywords: #정산\n---\nText',
  '---\nsummary: When: Friday\ntags: [\n  정산\n]\ntitle: >\n  Payout:\n  late\n---\nText',
  '---\n{ "title": "Payout: late", "tags": ["정산"] }\n---\nText',
  '---\ntags: 정산\n---\n#\u00A0Payout:\u00A0late ##\nText',
  '---\ntitle:\ntags: 정산\n---\n\nPayout: late\n====\n\nText',
  '---\ntags: 정산\n---\nPayout: late\n---\nText',
])('%j keeps its title and tags', async (page) => {
  const { idsFor, fetch } = await folderWith({ 'a.md': page });
  expect(await fetch('a.md')).toMatchObject({ title: 'Payout: late', text: 'Text' });
  expect(await idsFor('정산')).toEqual(['a.md']);
});

test.each([
  ['---\ntitle: Incident #42\n---\nText', 'Incident #42', 'Text'],
  ['---\ntitle: [P1] Payout\n---\nText', '[P1] Payout', 'Text'],
  ['---\ntitle: *Urgent*\n---\nText', '*Urgent*', 'Text'],
  ['---\ntitle: 1.10\n---\nText', '1.10', 'Text'],
  ['---\n---\n### C#\nText', 'C#', 'Text'],
  ['<!-- a -->\n<!--\nb -->\n# Payout\nText', 'Payout', '<!-- a -->\n<!--\nb -->\nText'],
  ['---\nSome prose\n---\nText', 'a', '---\nSome prose\n---\nText'],
  ['---\n# Payout\n---\nText', 'a', '---\n# Payout\n---\nText'],
  ['# Log\n\uFFFD\uFFFD\uFFFD', 'Log', '\uFFFD\uFFFD\uFFFD'],
])('%j has the title %j', async (page, title, text) => {
  expect(await (await folderWith({ 'a.md': page })).fetch('a.md')).toMatchObject({ title, text });
});

test.each([
  ['Windows-1252', Buffer.from('# Café outage', 'latin1')],
  ['CP949', Buffer.concat([Buffer.from('# An outage of the '), Buffer.from('b9e6', 'hex')])],
])('a page in %s is left out and named', async (_, bytes) => {
  const { idsFor, evidence, fetch } = await folderWith({ 'old.md': bytes });
  expect(await idsFor('outage')).toEqual([]);
  expect(evidence()).toMatchObject({ complete: false, notices: [expect.stringContaining('old.md')] });
  await expect(fetch('old.md')).rejects.toThrow('save it as UTF-8');
});

test('the excerpt of a long page starts where the words are', async () => {
  const filler = 'Nothing to see here.\n'.repeat(200);
  const { search } = await folderWith({ 'long.md': `${filler}Rotate the signing key.\n${filler}` });
  const [{ excerpt }] = (await search('signing keys')).pages;
  expect(excerpt).toMatch(/^…Rotate the signing key\..{1,600}$/s);
});

test('neither a fetch nor a search leaves the folder', async () => {
  const { root, fetch, idsFor } = await folderWith({
    'inside.md': 'harmless',
    'notes.txt': 'confidential',
    '.git/config.md': 'confidential',
    '../outside.md': 'confidential',
    '../pages-private/near.md': 'confidential',
  });
  const links = {
    'file.md': '../outside.md',
    up: '..',
    'near.md': '../pages-private/near.md',
    'text.md': 'notes.txt',
    'loop.md': 'loop.md',
  };
  for (const [name, target] of Object.entries({ ...links, 'alias.md': 'inside.md' }))
    await symlink(target, join(root, name));
  execFileSync('mkfifo', [join(root, 'pipe.md')]);

  const ids = ['../outside.md', 'a/../../outside.md', '..\\outside.md', join(root, '../outside.md'), 'up/outside.md'];
  for (const id of [...ids, ...Object.keys(links), 'notes.txt', '.git/config.md', 'pipe.md', 'inside\0.md']) {
    await expect(fetch(id), id).rejects.toMatchObject({ code: 'page_missing' });
  }
  expect(await idsFor('confidential')).toEqual([]);
  expect(await fetch('alias.md')).toMatchObject({ text: 'harmless' });
});

test('a page that cannot be searched is named, and the result is incomplete', async () => {
  const { idsFor, evidence } = await folderWith({
    'good.md': 'failover',
    'huge.md': 'failover '.repeat(60_000),
    'utf16.md': Buffer.from('failover', 'utf16le'),
  });
  expect(await idsFor('failover')).toEqual(['good.md']);
  expect(evidence()).toMatchObject({ complete: false, notices: [expect.stringContaining('huge.md, utf16.md')] });
});

test('new, edited and removed pages are picked up', async () => {
  const { root, write } = await folderWith({ 'edited.md': 'alpha', 'removed.md': 'alpha', 'kept.md': 'alpha' });
  let now = 0;
  const find = openSearchIndex(root, () => now);
  const idsFor = async (words) => (await find(words, 5)).pages.map(({ id }) => id).sort();
  expect(await idsFor('alpha')).toHaveLength(3);
  await Promise.all([write('edited.md', 'omega!'), write('sub/new.md', 'omega'), rm(join(root, 'removed.md'))]);
  now += 3_000;
  expect([await idsFor('alpha'), await idsFor('omega')]).toEqual([['kept.md'], ['edited.md', 'sub/new.md']]);
});

test('a missing folder is a fault, not an empty result, until it is there', async () => {
  const { write, idsFor } = await folderWith({});
  await expect(idsFor('alpha')).rejects.toThrow('RUNBOOKS_DIR');
  await write('a.md', 'alpha');
  expect(await idsFor('alpha')).toEqual(['a.md']);
});

test('it is granted by name', async () => {
  const { search, fetch } = await folderWith(PAGES, { sources: ['cloudflare'] });
  for (const call of [search, fetch]) await expect(call('dead.md')).rejects.toThrow('not granted docs');
});

const match = createMatcher(catalogs);
const wordsIn = (message) => {
  const { recipe } = match(message);
  return recipe?.name === 'runbooks.find' ? catalog.recipes[0].params.parse(recipe.params).words : undefined;
};

test.each([
  ['runbook for a stuck room', 'a stuck room'],
  ['Is there a runbook on  purging the cache?', 'purging the cache'],
  ['<@U0OPSBOT1> runbook: redis', 'redis'],
  ['show me the playbook for “example.com is down”, please', 'example.com is down'],
  ['similar tickets about 429', '429'],
  ['데드레터 런북', '데드레터'],
  ['로그인 실패에 대한 런북 좀 찾아줘', '로그인 실패'],
  ['회원삭제런북있어?', '회원삭제'],
  ['런북 검색: 방 멈춤', '방 멈춤'],
  ['what is a runbook', undefined],
  ['room A4BX is stuck. why? check the runbook for it', undefined],
  ['runbook for rollback, and then purge example.com/a', undefined],
  ['list zones', undefined],
])('the rules read "%s" as a search for %s', (message, words) => {
  expect(wordsIn(message)).toBe(words);
});
