import { expect, test } from 'vitest';
import { sayForm } from '#libs/forms';
import { catalogs } from '#libs/sources';
import { subjectsOf } from '#libs/sources/kit';
import { createMatcher, previousTurn } from './index.ts';

const match = createMatcher(catalogs);
const weakTls = { of: 'zones', where: [{ field: 'minTls', op: 'under', values: [1.2] }] };
const sslModes = { name: 'ssl.mode', params: { zones: 'all' } };
const after = (turn) => previousTurn({ history: [{ text: 'earlier', ...turn }] }, match, catalogs);

test.each([
  'fresh: zones with minimum TLS below 1.2',
  'zones with minimum TLS below 1.2 (live)',
  'give me a fresh list of zones with minimum TLS below 1.2',
  'which zones have minimum TLS below 1.2? no cache please',
  '최소 TLS 1.2 미만인 존 새로 조회해줘',
  '최소 TLS 1.2 미만인 존 실시간으로 보여줘',
  '캐시 말고 최소 TLS 1.2 미만인 존',
])('"%s" is the same question, read live', (text) => {
  expect(match(text).form).toEqual({ ...weakTls, fresh: true });
});

test.each(['ssl mode for all zones fresh', '전체 존 SSL 모드 캐시 말고'])('"%s" still fires the recipe', (text) => {
  expect(match(text)).toMatchObject({ recipe: sslModes, fresh: true });
});

test.each([
  'which deployments are live',
  'live zones with DNSSEC off',
  'zones with no cache',
  'records named live',
  'records with comment fresh',
  'top paths for example.com no cache',
  'example.com 트래픽 캐시 말고',
  'example.com 규칙 캐시 말고',
  '새로 추가된 존',
  'purge https://example.com/live',
])('"%s" uses the word in another sense', (text) => {
  expect(match(text).fresh).toBeUndefined();
});

test.each(['fresh', 'live', 'no cache', '새로 조회', '실시간으로', '캐시 말고'])('"%s" alone asks again', (text) => {
  expect(match(text, after({ form: weakTls })).form).toEqual({ ...weakTls, fresh: true });
  expect(match(text, after({ recipe: sslModes }))).toMatchObject({ recipe: sslModes, fresh: true });
  const purge = { name: 'cache.purge', params: { urls: ['https://example.com/'] } };
  expect(match(text, after({ recipe: purge })).recipe?.name).not.toBe(purge.name);
});

test('is said back in words that read back, and is not carried into a follow-up', () => {
  const form = { ...weakTls, fresh: true };
  const zones = subjectsOf(catalogs).find(({ name }) => name === 'zones');
  for (const language of ['en', 'ko']) expect(match(sayForm(form, zones, language)).form).toEqual(form);
  expect(match('only pro zones', after({ form })).form).toEqual({
    of: 'zones',
    where: [...weakTls.where, { field: 'plan', op: 'is', values: ['pro'] }],
  });
});
