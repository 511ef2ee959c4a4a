import { expect, test } from 'vitest';
import { readSlackSettings } from './settings.ts';

const bot = { SLACK_BOT_TOKEN: 'xoxb-1' };

test('Slack is off when its variables are unset or blank', () => {
  expect(readSlackSettings({})).toBeUndefined();
  expect(readSlackSettings({ SLACK_BOT_TOKEN: ' ', SLACK_APP_TOKEN: '', SLACK_API_URL: 'http://a' })).toBeUndefined();
});

test('an app token means Socket Mode, and a signing secret alone means HTTP', () => {
  expect(readSlackSettings({ ...bot, SLACK_APP_TOKEN: 'xapp-1\n', SLACK_SIGNING_SECRET: 'abc' })).toEqual({
    botToken: 'xoxb-1',
    apiUrl: 'https://slack.com/api/',
    transport: { kind: 'socket', appToken: 'xapp-1' },
  });
  expect(readSlackSettings({ ...bot, SLACK_SIGNING_SECRET: 'abc' }).transport).toEqual({
    kind: 'http',
    signingSecret: 'abc',
  });
});

test.for([
  [bot, /SLACK_APP_TOKEN .* or SLACK_SIGNING_SECRET/],
  [{ SLACK_APP_TOKEN: 'xapp-1' }, /Set SLACK_BOT_TOKEN/],
  [{ SLACK_BOT_TOKEN: 'xoxp-1', SLACK_SIGNING_SECRET: 'abc' }, /Set SLACK_BOT_TOKEN/],
  [{ ...bot, SLACK_APP_TOKEN: 'xoxb-1' }, /SLACK_APP_TOKEN must be/],
  [{ ...bot, SLACK_SIGNING_SECRET: 'xapp-1' }, /SLACK_SIGNING_SECRET holds a token/],
  [{ ...bot, SLACK_SIGNING_SECRET: 'abc', SLACK_API_URL: 'localhost:80' }, /SLACK_API_URL must be/],
])('%j is refused with the variable to mend', ([env, message]) => {
  expect(() => readSlackSettings(env)).toThrow(message);
});
