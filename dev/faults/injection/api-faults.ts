import { setTimeout as sleep } from 'node:timers/promises';
import { failure, type Interceptor } from '#demo';
import type { ScriptedReply } from '#test/fake-model';
import type { FakeSlack } from '#test/slack/server';
import { pick, seededRandom } from '../../../demo/synthetic/random.ts';

/** In the last two, the call takes effect and only its response is lost. */
const API_FAULTS = ['429', '500', 'hang', '500 after the effect', 'hang after the effect'] as const;
type ApiFault = (typeof API_FAULTS)[number];

/** Writes and posts are few and matter most, so they go wrong this much more often. */
const WRITE_FACTOR = 4;

const RETRY_SOON = { 'retry-after': '1' };

export interface ApiFaultOptions {
  seed: number;
  /** The share of calls that go wrong. */
  rate: number;
  hangMs: number;
}

/** Makes calls to the fake Cloudflare, model and Slack fail at random, between `start` and `stop`. */
export interface ApiFaults {
  cloudflare: Interceptor;
  /** What the model says in place of `text`. */
  model: (text: string) => ScriptedReply;
  injectIntoSlack(slack: FakeSlack): void;
  /** How many faults were injected, by API and kind of fault. */
  counts: Record<string, Partial<Record<ApiFault, number>>>;
  start(): void;
  stop(): void;
}

export function createApiFaults({ seed, rate, hangMs }: ApiFaultOptions): ApiFaults {
  // The label is part of the seed: another word would give every seed other faults.
  const random = seededRandom(seed, 'mischief');
  const counts: ApiFaults['counts'] = {};
  let isOn = false;

  function draw(fake: string, chance: number, candidates: readonly ApiFault[]): ApiFault | undefined {
    if (!isOn || random() >= chance) return undefined;
    const fault = pick(random, candidates);
    const injected = (counts[fake] ??= {});
    injected[fault] = (injected[fault] ?? 0) + 1;
    return fault;
  }

  return {
    counts,
    start: () => void (isOn = true),
    stop: () => void (isOn = false),

    async cloudflare({ token }, proceed) {
      const fault = draw(`cloudflare ${token}`, token === 'write' ? rate * WRITE_FACTOR : rate, API_FAULTS);
      if (!fault) return undefined;
      if (fault === '429') return { ...failure(429, 971, 'Please wait and consider throttling'), headers: RETRY_SOON };
      if (fault.endsWith('effect')) await proceed();
      if (fault.startsWith('500')) return failure(500, 1000, 'Internal server error');
      return sleep(hangMs, 'drop' as const, { ref: false });
    },

    model(text) {
      const fault = draw('model', rate, ['429', '500', 'hang']);
      if (fault === '429') return { status: 429, headers: RETRY_SOON };
      return fault ? { status: 500, delayMs: fault === 'hang' ? hangMs : 0 } : { text };
    },

    injectIntoSlack(slack) {
      for (const fault of API_FAULTS) {
        slack.fail('*', {
          ...(fault === '429' ? { retryAfter: 1 } : { status: 500 }),
          afterEffect: fault.endsWith('effect'),
          hangMs: fault.startsWith('hang') ? hangMs : 0,
          times: Infinity,
          when(_, method) {
            const isPost = method.startsWith('chat.');
            const chance = (isPost ? rate * WRITE_FACTOR : rate) / API_FAULTS.length;
            return draw(isPost ? 'slack post' : 'slack read', chance, [fault]) !== undefined;
          },
        });
      }
    },
  };
}
