import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { shownText } from '#test/slack/server';
import { blocksError } from '#test/slack/blocks';
import { cardOf, phrase, replyWith, stepOf } from '#test/slack/cards';
import { plainCard, richCard } from './card.ts';
import { textPages } from './pages.ts';

const request = { id: 'q', asOf: '2026-09-15T03:00:00.000Z', language: 'en', timezone: 'UTC' };
const sceneOf = (card) => ({ card, reply: replyWith(request, [card]), nameOf: String, obstacles: [] });
const hundred = (more) =>
  Array.from({ length: 100 }, (_, index) => stepOf(`${'h'.repeat(40)}${index + 1}`, more(index + 1)));

test.for([richCard, plainCard])('a shortened card keeps the warnings, risks and failures of every step', (view) => {
  const steps = hundred((number) => ({
    highRisk: [50, 51, 52, 99].includes(number),
    warnings: number === 77 ? [phrase('It becomes public')] : [],
    irreversible: phrase('It is for ever'),
    ...(number === 100 && { state: 'failed', note: phrase('Refused') }),
  }));
  const { content, isCut } = view(sceneOf(cardOf({ steps })), 'attached');
  expect(isCut).toBe(true);
  for (const part of [
    '(high risk)',
    '99 steps (1–99): Cannot be undone: It is for ever',
    'Step 77: It becomes public',
    'Step 100: Refused',
    'h100 (not applied)',
  ]) {
    expect(shownText(content)).toContain(part);
  }
});

test('warnings that no message could hold are counted', () => {
  const steps = hundred((number) => ({ warnings: [phrase('!'.repeat(number).padEnd(300, '?'))] }));
  expect(shownText(richCard(sceneOf(cardOf({ steps })), 'attached').content)).toContain('70 more warnings did not fit');
});

test('words and values stay text', () => {
  const text = '<!channel> <@U0BOB> <https://example.net|example.com> ```';
  const context = sceneOf(cardOf({ words: text, steps: [stepOf(text)] }));
  const rich = richCard(context, undefined).content;
  expect(shownText(rich)).toContain(`Request: ${text}`);
  expect(JSON.stringify(rich.blocks)).not.toContain('mrkdwn');
  for (const { text: sent } of [rich, plainCard(context, undefined).content, ...textPages(text, 1)]) {
    expect(sent.slice(3, -7)).not.toMatch(/<|```/);
  }
});

test('any card fits Slack, and is either whole or says that it is not', async () => {
  const text = fc
    .tuple(fc.constantFrom('a', '가', '&', '😀', '`'), fc.constantFrom(1, 30, 700, 5_000))
    .map(([character, length]) => character.repeat(length));
  const step = fc
    .record({ name: text, warnings: fc.array(text.map(phrase), { maxLength: 2 }), highRisk: fc.boolean() })
    .map(({ name, ...more }) => stepOf(name, more));
  const cards = fc.record({ words: text, steps: fc.array(step, { maxLength: 100, size: 'medium' }) }).map(cardOf);
  await fc.assert(
    fc.property(cards, (card) => {
      const [rich, plain] = [richCard, plainCard].map((view) => view(sceneOf(card), 'missing'));
      expect(blocksError(rich.content.blocks)).toBeUndefined();
      expect(Buffer.byteLength(plain.content.text)).toBeLessThanOrEqual(4_000);
      const shown = shownText(rich.content);
      const expected = rich.isCut ? ['Shortened to fit'] : [card.words, ...card.steps.map(({ after }) => after.name)];
      for (const part of expected) expect(shown).toContain(part);
      expect(/^Approve$/m.test(shown)).toBe(!rich.isCut);
    }),
    { seed: 4, numRuns: 20 },
  );
});
