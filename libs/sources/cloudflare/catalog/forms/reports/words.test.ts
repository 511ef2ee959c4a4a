import { expect, test } from 'vitest';
import { catalogs } from '#libs/sources';
import { createMatcher } from '#libs/understanding';

const match = createMatcher(catalogs);
const FLEET = { of: 'review', scope: 'all' };
const MAIL = { of: 'review', scope: ['example.com'], show: ['mx', 'spf', 'dkim', 'dmarc'] };

test.each([
  ['fleet review', FLEET],
  ['run a fleet review', FLEET],
  ['review all zones', FLEET],
  ['전체 존 점검', FLEET],
  ['모든 도메인 점검해줘', FLEET],
  ['mail check example.com', MAIL],
  ['example.com 메일 점검', MAIL],
  ['example.com SPF DKIM DMARC 제대로 돼 있어?', MAIL],
  ['find dangling CNAMEs', { of: 'review', show: ['danglingCnames'] }],
  ['monthly report', { of: 'monthlyReport' }],
  ['generate the monthly report', { of: 'monthlyReport' }],
  ['12월 리포트', { of: 'monthlyReport', window: 'December' }],
  ['11월 월간 보고서 만들어줘', { of: 'monthlyReport', window: 'November' }],
])('%j asks for a report', (text, form) => expect(match(text).form).toEqual(form));

test.each([
  ['which zones have no DMARC record', 'zones'],
  ['traffic report for example.com', 'traffic'],
  ['top paths on example.com for the monthly report', 'traffic'],
  ['report', undefined],
  ['report example.com', undefined],
  ['send me a monthly report', undefined],
  ['example.com 점검 중이야?', undefined],
  ['delete dangling CNAMEs', undefined],
])('%j does not', (text, of) => expect(match(text).form?.of).toBe(of));

test.each([
  ['fleet review', FLEET],
  ['전체 존 점검', FLEET],
  ['review example.org', { of: 'review', scope: ['example.org'] }],
  ['example.org는?', { ...MAIL, scope: ['example.org'] }],
  ['dangling CNAMEs?', { ...MAIL, show: ['danglingCnames'] }],
])('after a mail check, %j keeps only what it leaves unsaid', (text, form) =>
  expect(match(text, { form: MAIL, params: {} }).form).toEqual(form),
);
