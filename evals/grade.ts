import { DateTime } from 'luxon';
import type { Result } from '#libs/replies';
import { readingOf } from './checks/index.ts';
import { isKorean, type Tagged } from './questions/index.ts';
import { TIMEZONE, type Stage } from './stage.ts';

export interface Cost {
  modelCalls: number;
  tokens: number;
  seconds: number;
}

export interface Grade extends Cost {
  id: string;
  question: string;
  tags: string[];
  outcome: 'passed' | 'failed' | 'skipped';
  faults: string[];
  route?: Result['route'];
  answer?: string;
}

export function skipped({ id, text, tags }: Tagged): Grade {
  return { id, question: text, tags, outcome: 'skipped', faults: [], modelCalls: 0, tokens: 0, seconds: 0 };
}

/** A follow-up's cost includes that of the question before it. */
export async function grade(question: Tagged, stage: Stage): Promise<Grade> {
  const { id, text, after, timezone } = question;
  const ask = (words: string): Promise<Result> =>
    stage.client.settle('/requests', { text: words, conversation: id, timezone });

  const started = performance.now();
  const earlier = after === undefined ? undefined : await ask(after);
  const result = await ask(text);
  const seconds = Math.round(performance.now() - started) / 1000;

  const faults = await faultsOf(question, result, stage);
  return {
    ...skipped(question),
    outcome: faults.length === 0 ? 'passed' : 'failed',
    faults,
    route: result.route,
    answer: result.text,
    modelCalls: result.evidence.modelCalls + (earlier?.evidence.modelCalls ?? 0),
    tokens: result.evidence.tokens + (earlier?.evidence.tokens ?? 0),
    seconds,
  };
}

async function faultsOf(question: Tagged, result: Result, { cloudflare, game }: Stage): Promise<string[]> {
  const { status, text, evidence } = result;
  if (status !== 'answered') return [`${status}: ${text.split('\n', 1).join()}`];
  // A diagnosis may read a cut sample on its way. It is judged by its conclusion, as long as it read something.
  const explored = question.tags.includes('diagnosis') && evidence.calls.length > 0;
  if (!evidence.complete && !explored) return [`incomplete: ${evidence.notices.join(' ')}`];

  const now = DateTime.fromISO(evidence.asOf, { zone: question.timezone ?? TIMEZONE }).startOf('second');
  const checks = await question.expect({ cloudflare, account: cloudflare.account, game, now });
  const reading = readingOf(`${question.after ?? ''}\n${question.text}`, result);
  const faults = checks.flatMap((check) => check(reading) ?? []);
  return isKorean(question.text) && !isKorean(reading.headline) ? [...faults, 'is not in Korean'] : faults;
}
