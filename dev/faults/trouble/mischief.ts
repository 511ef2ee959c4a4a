import { setTimeout as sleep } from 'node:timers/promises';
import { failure, type Interceptor } from '#demo';
import type { ScriptedReply } from '#test/fake-model';
import type { FakeSlack } from '#test/fake-slack';
import { pick, randomOf } from '../../../demo/cloudflare/random.ts';

/** The last two do what was asked, and lose only the answer. */
const PRANKS = ['429', '500', 'hang', '500 after the effect', 'hang after the effect'] as const;
type Prank = (typeof PRANKS)[number];

/** Writes and posts are few and matter most, so they go wrong this much more often. */
const WRITE_FACTOR = 4;

const RETRY_SOON = { 'retry-after': '1' };

export interface MischiefOptions {
  seed: number;
  /** The share of calls that go wrong. */
  rate: number;
  hangMs: number;
}

/** Makes the fakes misbehave at random, between `start` and `stop`. */
export interface Mischief {
  cloudflare: Interceptor;
  /** What the model says in place of `text`. */
  model: (text: string) => ScriptedReply;
  beset(slack: FakeSlack): void;
  /** By fake and prank. */
  counts: Record<string, Partial<Record<Prank, number>>>;
  start(): void;
  stop(): void;
}

export function createMischief({ seed, rate, hangMs }: MischiefOptions): Mischief {
  const random = randomOf(seed, 'mischief');
  const counts: Mischief['counts'] = {};
  let isOn = false;

  function draw(fake: string, chance: number, pranks: readonly Prank[]): Prank | undefined {
    if (!isOn || random() >= chance) return undefined;
    const prank = pick(random, pranks);
    const played = (counts[fake] ??= {});
    played[prank] = (played[prank] ?? 0) + 1;
    return prank;
  }

  return {
    counts,
    start: () => void (isOn = true),
    stop: () => void (isOn = false),

    async cloudflare({ token }, proceed) {
      const prank = draw(`cloudflare ${token}`, token === 'write' ? rate * WRITE_FACTOR : rate, PRANKS);
      if (!prank) return undefined;
      if (prank === '429') return { ...failure(429, 971, 'Please wait and consider throttling'), headers: RETRY_SOON };
      if (prank.endsWith('effect')) await proceed();
      if (prank.startsWith('500')) return failure(500, 1000, 'Internal server error');
      return sleep(hangMs, 'drop' as const, { ref: false });
    },

    model(text) {
      const prank = draw('model', rate, ['429', '500', 'hang']);
      if (prank === '429') return { status: 429, headers: RETRY_SOON };
      return prank ? { status: 500, delayMs: prank === 'hang' ? hangMs : 0 } : { text };
    },

    beset(slack) {
      for (const prank of PRANKS) {
        slack.fail('*', {
          ...(prank === '429' ? { retryAfter: 1 } : { status: 500 }),
          afterEffect: prank.endsWith('effect'),
          hangMs: prank.startsWith('hang') ? hangMs : 0,
          times: Infinity,
          when(_, method) {
            const isPost = method.startsWith('chat.');
            const chance = (isPost ? rate * WRITE_FACTOR : rate) / PRANKS.length;
            return draw(isPost ? 'slack post' : 'slack read', chance, [prank]) !== undefined;
          },
        });
      }
    },
  };
}
