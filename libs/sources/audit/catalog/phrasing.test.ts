import { expect, test } from 'vitest';
import { catalogs } from '#libs/sources';
import { createMatcher } from '#libs/understanding';
import { periodWindow } from './period.ts';

const match = createMatcher(catalogs);

test.each([
  ['what did the bot change this week?', 'bot.changes', { period: 'thisWeek' }],
  ['What has opsgate changed today', 'bot.changes', { period: 'today' }],
  ['show me the changes made by the bot last month please', 'bot.changes', { period: 'lastMonth' }],
  ['what did the bot change in the last 3 days?', 'bot.changes', { hours: 72 }],
  ['what did the bot change?', 'bot.changes', {}],
  ['이번 주에 봇이 뭐 바꿨어?', 'bot.changes', { period: 'thisWeek' }],
  ['봇이 어제 변경한 내역 보여줘', 'bot.changes', { period: 'yesterday' }],
  ['지난주 봇 변경 이력', 'bot.changes', { period: 'lastWeek' }],
  ['token usage today', 'bot.usage', { period: 'today' }],
  ["what's this month's token usage?", 'bot.usage', { period: 'thisMonth' }],
  ['how many tokens did we use yesterday?', 'bot.usage', { period: 'yesterday' }],
  ['LLM token usage over the past 7 days', 'bot.usage', { hours: 168 }],
  ['오늘 토큰 사용량', 'bot.usage', { period: 'today' }],
  ['이번달 토큰 얼마나 썼어?', 'bot.usage', { period: 'thisMonth' }],
  ['최근 24시간 토큰 사용량 알려줘', 'bot.usage', { hours: 24 }],
  ['recent audit log', 'audit.recent', {}],
  ['최근 감사 로그', 'audit.recent', {}],
])('%s', (text, name, params) => {
  expect(match(text).recipe).toEqual({ name, params });
});

test.each([
  'what did the bot change on example.com this week?',
  'what did the bot change last Tuesday?',
  'what did the bot change today and yesterday?',
  'what did the bot change this week except purges?',
  'why did the bot change it?',
  'did the bot change DNS today?',
  'undo what the bot changed today',
  'token usage by user today',
  'token usage today vs yesterday',
  'token usage today in the last 2 hours',
  'API token usage today',
  'cloudflare token usage',
  '어제보다 토큰 사용량 늘었어?',
  '어제부터 토큰 사용량',
  '지지난주 토큰 사용량',
  '봇이 바꾼 거 되돌려줘',
  '오늘 API 토큰 사용량',
])('no recipe takes "%s"', (text) => {
  expect(match(text).recipe).toBeUndefined();
});

test.each([
  ['today', '2026-03-09T04:00:00Z', '2026-03-09T15:00:00Z'],
  ['yesterday', '2026-03-08T05:00:00Z', '2026-03-09T04:00:00Z'],
  ['lastWeek', '2026-03-02T05:00:00Z', '2026-03-09T04:00:00Z'],
  ['lastMonth', '2026-02-01T05:00:00Z', '2026-03-01T05:00:00Z'],
])("%s follows the asker's calendar through a change of clocks", (period, from, to) => {
  expect(periodWindow({ period }, { asOf: '2026-03-09T15:00:00Z', timezone: 'America/New_York' })).toEqual({
    from,
    to,
  });
});
