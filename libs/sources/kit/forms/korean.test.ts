import { expect, test } from 'vitest';
import { describing, particle } from './korean.ts';

const fields = {
  name: { en: 'name', ko: '이름' },
  proxy: { en: 'proxy', ko: '프록시', type: 'flag' },
  size: { en: 'size', ko: '용량', type: 'number', unit: 'bytes' },
  expiry: { en: 'expiry', ko: '만료일', type: 'time' },
};
const that = (field, op, ...values) => ({ field, op, values });
const not = (condition) => ({ ...condition, not: true });

test.each([
  [[], ''],
  [[that('proxy', 'is', 'off'), that('size', 'over', 1e12)], '프록시가 꺼져 있고 용량이 1 TB 초과인 '],
  [[not(that('name', 'is', '로그')), not(that('expiry', 'set'))], '이름이 “로그”가 아니고 만료일이 없는 '],
  [[that('name', 'contains', '백업')], '이름에 “백업”이 있는 '],
  [[that('name', 'startsWith', 'dev')], '이름의 시작이 “dev”인 '],
  [[that('expiry', 'within', 'this month')], '만료일이 이번 달인 '],
])('%j describes a noun as "%s"', (conditions, clause) => {
  expect(describing(conditions, fields)).toBe(clause);
});

test('a particle follows the last sound, past any closing mark', () => {
  const words = ['존', '인증서', 'TTL', '“터널”', '10', '10%'];
  expect(words.map((word) => particle(word, '은', '는').at(-1)).join('')).toBe('은는은은은는');
});
