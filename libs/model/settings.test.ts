import { expect, test } from 'vitest';
import { readModelSettings } from './settings.ts';

const LOCAL = { LLM_BASE_URL: 'http://localhost:11434/v1', LLM_MODEL: 'big' };

test('blank variables and OPENAI_ variables configure nothing', () => {
  expect(readModelSettings({ LLM_BASE_URL: '', LLM_MODEL: ' ', OPENAI_API_KEY: 'key' })).toBeUndefined();
});

test('a local server needs no key, and classifies with its one model', () => {
  expect(readModelSettings(LOCAL)).toMatchObject({
    primary: { apiKey: undefined, models: { answer: 'big', classify: 'big' } },
    fallback: undefined,
  });
});

test('values are taken as people paste them', () => {
  const settings = readModelSettings({
    ...LOCAL,
    LLM_BASE_URL: ' http://localhost:11434/v1/chat/completions/ ',
    LLM_API_KEY: 'Bearer key\n',
    LLM_HEADERS: 'cf-aig-gateway-id: ops, x-team=a b',
  });
  expect(settings?.primary).toMatchObject({
    baseUrl: LOCAL.LLM_BASE_URL,
    apiKey: 'key',
    headers: { 'cf-aig-gateway-id': 'ops', 'x-team': 'a b' },
  });
});

test('a fallback shares the key only at the same address', () => {
  const env = { ...LOCAL, LLM_API_KEY: 'key', LLM_CLASSIFIER_MODEL: 'small', LLM_FALLBACK_MODEL: 'other' };
  expect(readModelSettings(env)?.fallback).toMatchObject({ apiKey: 'key', models: { classify: 'other' } });
  expect(readModelSettings({ ...env, LLM_FALLBACK_BASE_URL: 'http://localhost:8000/v1' })?.fallback?.apiKey).toBe(
    undefined,
  );
});

test.each([
  [{ LLM_API_KEY: 'key' }, /LLM_BASE_URL must.*LLM_MODEL must/],
  [{ ...LOCAL, LLM_BASE_URL: 'localhost:11434' }, /LLM_BASE_URL must be the address/],
  [{ ...LOCAL, LLM_BASE_URL: 'http://me:hunter2@localhost/v1' }, /^(?!.*hunter2).*no credentials/],
  [{ ...LOCAL, LLM_TIMEOUT_SECONDS: 'soon' }, /LLM_TIMEOUT_SECONDS must be a number/],
  [{ ...LOCAL, LLM_BASE_URL: 'https://a.example/openai/deployments/b?api-version=2024-10-21' }, /openai\/v1, with/],
  [{ ...LOCAL, LLM_TEMPERATURE: '3' }, /LLM_TEMPERATURE must be at most 2/],
  [{ ...LOCAL, LLM_THINKING_TOKENS: '8k' }, /LLM_THINKING_TOKENS must be a number/],
  [{ ...LOCAL, LLM_HEADERS: 'ops' }, /LLM_HEADERS must look like/],
  [{ ...LOCAL, LLM_FALLBACK_BASE_URL: 'http://localhost:8000/v1' }, /LLM_FALLBACK_MODEL must/],
  [{ ...LOCAL, LLM_FALLBACK_API_KEY: 'key', LLM_FALLBACK_MODEL: 'other' }, /LLM_FALLBACK_BASE_URL must/],
  [{ LLM_FALLBACK_MODEL: 'other' }, /LLM_BASE_URL must/],
])('%j is an error that names the variable', (env, message) => {
  expect(() => readModelSettings(env)).toThrow(message);
});
