import { readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { createTokenizer } from '#libs/privacy';
import { Answer, AlertLook } from '#libs/messages';
import { alertOf, bodyOf, resolved } from '#test/alerts';
import { fuzz, FUZZING, oneOf, pieceOf, textOf } from '#test/fuzz';
import { toEpisode } from './episode.ts';
import { Thread } from './group.ts';
import { lookFor } from './look.ts';
import { MAX_EPISODES, merge } from './merge.ts';
import { readDelivery, Sender } from './senders.ts';
import { threadAnswer } from './wording.ts';

const MINUTE = 60_000;
const START = Date.parse('2027-01-04T03:00:00Z');
const at = (minutes) => new Date(START + minutes * MINUTE).toISOString();
const tokenizer = createTokenizer(Buffer.alloc(32), 'alert:test');

/** Applies each body at its minute. */
function after(steps, sender = 'alertmanager') {
  return steps.reduce(
    (threads, [minute, body], index) =>
      merge(threads, readDelivery(sender, body, at(minute)), {
        revision: index + 1,
        now: START + minute * MINUTE,
        threadId: `t${index}`,
        toEpisode: (alert) => toEpisode(alert, tokenizer),
      }),
    [],
  );
}
const states = (threads) =>
  threads.toReversed().map(({ episodes }) => episodes.map(({ end }) => end?.kind ?? 'firing').join(' '));

const [a, b] = ['a', 'b'].map((pod) => alertOf({ alertname: 'Down', pod }, { startsAt: at(0) }));
const again = { ...a, startsAt: at(8) };
const over = (alert) => resolved(alert, at(5));
const step = (minute, ...alerts) => [minute, bodyOf('g', ...alerts)];

test.each([
  ['a partial resolution', [step(0, a, b), step(5, over(a), b)], ['resolved firing']],
  [
    'a last body without the earlier ones',
    [step(0, a, b), step(5, over(a), b), step(6, over(b))],
    ['resolved resolved'],
  ],
  ['a late copy of the firing', [step(0, a), step(5, over(a)), step(6, a)], ['resolved']],
  ['firing again', [step(0, a), step(5, over(a)), step(8, again)], ['resolved', 'firing']],
  ['a late copy of the end', [step(0, a), step(5, over(a)), step(8, again), step(9, over(a))], ['resolved', 'firing']],
  ['an end that was never sent', [step(0, a), step(8, again)], ['unreported', 'firing']],
  ['a silenced alert', [step(0, a, b), step(5, over(a))], ['resolved unreported']],
  ['a silence that ends', [step(0, a, b), step(5, over(a)), step(60, b)], ['resolved unreported', 'firing']],
  ['one that joins as the last resolves', [step(0, a), step(5, over(a), b)], ['resolved firing']],
  ['one that comes days later', [step(0, a), step(3_000, b)], ['firing', 'firing']],
  ['an end before its start', [step(5, over(a)), step(6, a)], ['resolved']],
])('%s', (_, steps, expected) => expect(states(after(steps))).toEqual(expected));

test("Cloudflare's alerts are joined by their correlation id, and need no end", () => {
  const sent = (minute, event, when = minute) => [
    minute,
    { text: `at ${when}`, name: 'DDoS', ts: START / 1_000 + when * 60, alert_correlation_id: 'c', alert_event: event },
  ];
  const [start, end] = ['ALERT_STATE_EVENT_START', 'ALERT_STATE_EVENT_END'];
  const ended = [sent(0, start), sent(60, start), sent(70, end), sent(71, start, 60)];
  expect(states(after(ended, 'cloudflare'))).toEqual(['resolved']);
  expect(states(after([...ended, sent(80, start), sent(81, end, 70)], 'cloudflare'))).toEqual(['resolved', 'firing']);
  expect(states(after([sent(0, start), sent(500, start)], 'cloudflare'))).toEqual(['unreported', 'firing']);
});

test('a thread is bounded, and counts what it does not keep', () => {
  const many = Array.from({ length: MAX_EPISODES + 5 }, (_, pod) => ({ ...a, labels: {}, fingerprint: `${pod}` }));
  const body = { ...bodyOf('g', ...many), truncatedAlerts: 2 };
  const [{ episodes, unlisted }] = after([0, 1].map((minute) => [minute, body]));
  expect([episodes.length, unlisted]).toEqual([MAX_EPISODES, 7]);
});

test('a secret that is known only by its label is not kept', () => {
  const [thread] = after([step(0, alertOf({ alertname: 'Down', password: 'hunter2-hunter2', to: 'kim@example.com' }))]);
  expect(JSON.stringify(thread)).not.toMatch(/hunter2|kim@/);
});

const { OPSGATE_REFERENCE_DATA: reference } = process.env;
test.skipIf(!reference)('the recorded bodies of a real Alertmanager make one thread', () => {
  const read = (name) => JSON.parse(readFileSync(`${reference}/incidents/alertmanager/${name}.json`, 'utf8'));
  const steps = ['firing', 'firing', 'mixed', 'resolved', 'firing'].map((name, minute) => [minute, read(name)]);
  expect(states(after(steps))).toEqual(['resolved resolved']);
});

describe('any body is refused, or can be stored, shown and repeated', FUZZING, () => {
  const words = oneOf(`firing resolved example.com *.한글.kr :443 https:// <!channel> 192.0.2.1 kim@example.com _END
    2027-01-04T03:00:00Z 0001-01-01T00:00:00Z +275760-09-13T00:00:00Z ?g0.expr=%`);
  const text = textOf(pieceOf(words), 3);
  const value = fc.oneof({ arbitrary: text, weight: 6 }, { arbitrary: fc.jsonValue({ maxDepth: 1 }), weight: 1 });
  const names = oneOf('alertname zone host zone_name target_hostname summary runbook_url __proto__');
  const labels = fc.oneof(fc.dictionary(fc.oneof(names, text), value, { maxKeys: 4 }), value);
  const some = (plain, more) =>
    fc.record({ ...Object.fromEntries(plain.split(' ').map((name) => [name, value])), ...more }, { requiredKeys: [] });
  const alert = some('status startsAt endsAt fingerprint generatorURL valueString', { labels, annotations: labels });
  const body = some('status groupKey truncatedAlerts text name alert_event alert_correlation_id', {
    alerts: fc.array(alert, { maxLength: 3 }),
    data: labels,
    ts: fc.double(),
  });

  test.each(Sender.options)('%s', (sender) =>
    fuzz(body, 60, (given) => {
      try {
        readDelivery(sender, given, at(0));
      } catch (error) {
        if (error instanceof z.ZodError) return;
        throw error;
      }
      const threads = after([[0, given]], sender);
      expect(
        after(
          [given, given].map((each) => [0, each]),
          sender,
        ),
      ).toEqual(threads);
      for (const thread of threads) {
        Answer.parse(threadAnswer(Thread.parse(thread), sender, { language: 'ko', timezone: 'UTC' }));
        AlertLook.parse(lookFor(thread.episodes, at(0)));
      }
    }),
  );
});
