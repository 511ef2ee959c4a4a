import { countTokens } from 'gpt-tokenizer';
import { describe, expect, test } from 'vitest';
import { Policy } from '#libs/config';
import { catalogs } from '#libs/sources';
import { systemPrompt } from '../services/query/briefing/briefing.ts';

const cloudflare = catalogs.find(({ name }) => name === 'cloudflare');
const topics = Object.keys(cloudflare.knowledge.sheets);

describe.each([
  ['a read', undefined],
  ['a change', Policy.parse({})],
])('with Cloudflare alone, the system prompt for %s', (_, policy) => {
  const tokensFor = (wanted) => countTokens(systemPrompt([cloudflare], wanted, policy));

  test.each(topics)('is at most 2,500 tokens on %s', (topic) => {
    expect(tokensFor([topic])).toBeLessThanOrEqual(2500);
  });

  test('is at most 6,000 tokens on every topic at once, and on none', () => {
    expect(Math.max(tokensFor(topics), tokensFor([]))).toBeLessThanOrEqual(6000);
  });
});
