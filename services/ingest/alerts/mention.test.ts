import { expect, test } from 'vitest';
import { runbookPhrases } from './look.ts';
import { mentionUnderAlert, scopesIn } from './mention.ts';

test.each([
  ['[FIRING:1] High5xx\n*zone:* `example.com`\n*host:* `api.example.com`', ['api.example.com', 'example.com']],
  ['{host="shop.example.com:443", zone="us-east-1a"} https://grafana.example.com/d/1', ['shop.example.com']],
  ['api.example.com에서 5xx 급증 (app.js, http.status, 10.0.0.1)', ['api.example.com']],
  ['Monitor is DOWN: https://www.example.com/health, see https://mon.example.com/#/alerts', ['www.example.com']],
  ['Disk is full on web-1. Owner: kim@example.com', []],
])('%j names %j', (text, names) => expect(scopesIn(text).flat()).toEqual(names));

test('an old alert is looked at when it happened, and a chat is no alert', () => {
  const first = { text: 'example.com 장애', ts: `${Date.parse('2027-01-04T03:00Z') / 1_000}.000100`, isByBot: false };
  const now = Date.parse('2027-01-04T09:00Z');
  expect(mentionUnderAlert(first, 'en', now)).toMatchObject({
    language: 'ko',
    alert: { forms: [{ scope: ['example.com'], window: expect.stringMatching(/02:00.*05:00/) }] },
  });
  expect(mentionUnderAlert({ ...first, text: 'lunch?' }, 'en', now)).toBeUndefined();
});

test("a runbook is found by the words of an alert's name, but never by one of them", () => {
  expect(runbookPhrases(['HighLoginErrors', 'HighErrorRate'])).toBe(
    'HighLoginErrors, High Login Errors, Login Errors, HighErrorRate, High Error Rate',
  );
});
