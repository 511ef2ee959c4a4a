// The core of `opsgate eval`, which measures how well the configured model answers. This file asks one question
// (questions/) of a private opsgate (system.ts), and checks the answer (checks/) against the demo's own data.
import { DateTime } from 'luxon';
import type { Result } from '#libs/replies';
import { readAnswer } from './checks/index.ts';
import { isKorean, type Tagged } from './questions/index.ts';
import { TIMEZONE, type EvalSystem } from './system.ts';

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

/** Asks one question and grades the answer. The cost of a follow-up includes the cost of the question before it. */
export async function grade(question: Tagged, system: EvalSystem): Promise<Grade> {
  const { id, text, after, timezone } = question;
  const ask = (words: string): Promise<Result> =>
    system.client.settle('/requests', { text: words, conversation: id, timezone });

  const started = performance.now();
  const earlier = after === undefined ? undefined : await ask(after);
  const result = await ask(text);
  const seconds = Math.round(performance.now() - started) / 1000;

  const faults = await findFaults(question, result, system);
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

async function findFaults(question: Tagged, result: Result, { cloudflare, game }: EvalSystem): Promise<string[]> {
  const { status, text, evidence } = result;
  if (status !== 'answered') return [`${status}: ${text.split('\n', 1).join()}`];
  // A diagnosis may read truncated data while it explores. If it made any call, incomplete evidence does not fail it.
  const explored = question.tags.includes('diagnosis') && evidence.calls.length > 0;
  if (!evidence.complete && !explored) return [`incomplete: ${evidence.notices.join(' ')}`];

  const now = DateTime.fromISO(evidence.asOf, { zone: question.timezone ?? TIMEZONE }).startOf('second');
  const checks = await question.expect({ cloudflare, account: cloudflare.account, game, now });
  const reading = readAnswer(`${question.after ?? ''}\n${question.text}`, result);
  const faults = checks.flatMap((check) => check(reading) ?? []);
  return isKorean(question.text) && !isKorean(reading.headline) ? [...faults, 'is not in Korean'] : faults;
}
