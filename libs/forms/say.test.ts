import { expect, test } from 'vitest';
import { sayForm } from './say.ts';

const is = (field, ...values) => ({ field, op: 'is', values });
const over = (field, value) => ({ field, op: 'over', values: [value] });
const BOT = { field: 'bot', op: 'set', values: [] };
const UNCACHED = is('cache', 'miss', 'expired', 'bypass');
const traffic = {
  en: 'traffic',
  ko: '트래픽',
  kind: 'dataset',
  fields: {
    bot: { en: 'bot category', ko: '봇 분류' },
    cache: { en: 'cache status', ko: '캐시 상태', values: { miss: { en: 'cache miss', ko: '캐시 미스' } } },
  },
  measures: {
    requests: { en: 'requests', ko: '요청 수', unit: 'count' },
    bytes: { en: 'size', ko: '용량', unit: 'bytes' },
  },
  phrases: [
    { en: '(good|known) bot', ko: '(좋은|착한) 봇', means: { where: [BOT] } },
    { en: 'bots, crawlers', ko: '봇', means: { where: [BOT] } },
    { en: 'uncached', ko: '캐시 안 됨', means: { where: [UNCACHED] } },
  ],
};

test('a field that is shown of the things that have it is said once, if a name stands for both', () => {
  const form = { of: 'traffic', where: [BOT], show: ['bot'] };
  const named = { ...traffic, names: [{ en: 'bot kinds', ko: '봇 종류', means: { where: [BOT], show: ['bot'] } }] };
  expect(sayForm(form, named, 'en')).toBe('Traffic: bot kinds');
  expect(sayForm({ ...form, where: [] }, named, 'en')).toBe('Traffic: bot category');
  expect(sayForm(form, traffic, 'en')).toBe('Traffic: bot category · bots');
});

test.each([
  [{ where: [UNCACHED] }, 'uncached', '캐시 안 됨'],
  [{ where: [{ ...BOT, not: true }] }, 'excluding bots', '봇 제외'],
  [{ share: [BOT] }, 'share of bots', '봇 비중'],
  [{ where: [is('cache', 'miss')] }, 'cache miss', '캐시 미스'],
  [{ having: [over('bytes', 1.5e12)] }, 'size over 1.5 TB', '용량 1.5 TB 초과'],
  [{ having: [over('bytes', 1_234_567)] }, 'size over 1,234,567 B', '용량 1,234,567 B 초과'],
  [{ having: [over('requests', 1e5)] }, 'requests over 100,000', '요청 수 100,000 초과'],
  [{ order: { direction: 'desc' }, top: 5 }, 'highest first · top 5', '높은 순 · 상위 5개'],
  [{ order: { direction: 'asc' }, top: 5 }, 'lowest first · first 5', '낮은 순 · 5개까지'],
])('%j is said as "%s"', (parts, en, ko) => {
  const said = ['en', 'ko'].map((language) => sayForm({ of: 'traffic', ...parts }, traffic, language));
  expect(said).toEqual([`Traffic · ${en}`, `트래픽 · ${ko}`]);
});
