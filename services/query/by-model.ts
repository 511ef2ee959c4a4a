import { OpsError } from '#libs/base';
import type { ReplyBody } from '#libs/messages';
import { extractProgram } from '#libs/model';
import { REMOVED, type Tokenizer } from '#libs/privacy';
import { withoutModel } from '#libs/replies';
import { LAST_TURN } from './briefing/rules.ts';
import { confined, type Inquiry } from './inquiry.ts';
import { concludeAtCap, concludeInProse, markUnbacked } from './model/conclusion.ts';
import { observationOf } from './model/observation.ts';
import { promptFor, topicsNeeded } from './model/prompt.ts';
import { questionMessage } from './model/question.ts';
import { evidenceWithoutPeople } from './people.ts';
import { errorOf, flawOf } from './program/ending.ts';
import { newProgram, runProgram, type Plan } from './program/run.ts';

const MAX_TURNS = 8;
const MAX_REPAIRS = 2;
const MAX_REPLY_TOKENS = 1_500;
/** Past either of these the model gets one more turn, to conclude in. */
const SOFT_LIMITS = { tokens: 50_000, ms: 3 * 60_000 };
const MAX_ERROR_CHARS = 1_000;

const THINKING = { en: 'Working out what to look up…', ko: '무엇을 조회할지 정하고 있습니다…' };
const RUNNING = { en: 'Reading the data…', ko: '데이터를 조회하고 있습니다…' };

type Step =
  | { kind: 'answer'; body: ReplyBody | Plan }
  | { kind: 'observation'; value: unknown; text: string }
  | { kind: 'fault'; error: OpsError };

/** The model writes a program, and may look at data or mend an error before the last one. */
export async function answerByModel(asked: Inquiry): Promise<ReplyBody | Plan> {
  let inquiry = asked;
  const { service, request, askModel, granted, trail, usage, signal } = inquiry;
  if (granted.length === 0) throw noSource();
  if (!askModel) return { status: 'failed', answer: withoutModel(inquiry) };

  inquiry.logbook.begin({ route: 'model', programs: [] });
  const startedAt = service.now();
  const tokenizer = service.tokenizer(request);
  const messages = [questionMessage(inquiry, inquiry.defaults, (text) => tokenizer.tokenize(text))];
  let prompt = await promptFor(inquiry, tokenizer);

  const written = new Set<string>();
  let seen: { value: unknown } | undefined;
  let lastFault: OpsError | undefined;
  let repairs = 0;

  for (let turn = 1, isLast = false; ; turn++) {
    inquiry.progress(THINKING);
    const call = {
      ...prompt,
      purpose: 'answer',
      person: request.asker.person,
      messages,
      tokenizer,
      maxTokens: MAX_REPLY_TOKENS,
      signal,
    } as const;
    const reply = await askModel(call, trail, usage).catch((error: unknown) => {
      if (error instanceof OpsError && !signal.aborted) return error;
      throw error;
    });
    if (reply instanceof OpsError) return { status: 'failed', answer: withoutModel(inquiry, reply.phrase) };

    const needed = topicsNeeded(reply.text, prompt);
    if (needed) {
      if (needed.length === 0 || turn >= MAX_TURNS - 1) return concludeAtCap(inquiry, seen?.value);
      inquiry = { ...inquiry, topics: [...needed, ...inquiry.topics] };
      prompt = await promptFor(inquiry, tokenizer);
      continue;
    }

    const program = extractProgram(reply.text);
    if (program === undefined) {
      // With nothing observed, an apology for an error is no answer; the error is.
      if (lastFault && !seen) throw lastFault;
      return concludeInProse(inquiry, reply.text, messages, seen !== undefined, tokenizer);
    }

    const step = written.has(program) ? fault(lastFault ?? repeated()) : await tryProgram(inquiry, program, tokenizer);
    written.add(program);
    if (step.kind === 'answer') return step.body;
    if (step.kind === 'observation') seen = step;
    lastFault = step.kind === 'fault' ? step.error : undefined;
    const outOfRepairs = lastFault !== undefined && ++repairs > MAX_REPAIRS;
    if (outOfRepairs && !seen) throw lastFault;
    if (isLast) return concludeAtCap(inquiry, seen?.value);

    isLast =
      outOfRepairs ||
      turn === MAX_TURNS - 1 ||
      usage.tokens > SOFT_LIMITS.tokens ||
      service.now() - startedAt > SOFT_LIMITS.ms;
    inquiry = confined(inquiry);
    const feedback =
      step.kind === 'fault' ? repairRequest(inquiry.people.hide(step.error.message), tokenizer) : step.text;
    messages.push(
      { role: 'assistant', content: reply.text },
      { role: 'user', content: isLast && seen ? `${feedback}\n${LAST_TURN}` : feedback },
    );
  }
}

async function tryProgram(inquiry: Inquiry, program: string, tokenizer: Tokenizer): Promise<Step> {
  inquiry.trail.add('program', { code: program });
  const [invented] = tokenizer.unknownTokens(program);
  if (invented) return fault(new OpsError(`${invented} stands for no known value.`, { code: 'token_unknown' }));

  if (inquiry.intent === 'write' && program.includes(REMOVED)) throw secretInChange();

  inquiry.progress(RUNNING);
  const code = tokenizer.restoreCode(program);
  const ready = await newProgram(inquiry, code).catch((error: unknown) => {
    if (error instanceof OpsError && error.code === 'token_unknown') return error;
    throw error;
  });
  if (ready instanceof OpsError) return fault(ready);
  const { ending, gate, plan, answerFor } = await runProgram(inquiry, ready);
  if (plan) return { kind: 'answer', body: plan };
  if (ending.kind === 'observed') {
    inquiry.logbook.addProgram(code);
    const { people } = inquiry;
    const text = observationOf(people.hide(ending.value), evidenceWithoutPeople(people, gate.evidence()), tokenizer);
    return { kind: 'observation', value: ending.value, text };
  }
  const error = ending.kind === 'returned' ? flawOf(ending.value) : errorOf(ending);
  if (!error) {
    const data = ending.kind === 'returned' ? ending.value : undefined;
    inquiry.logbook.addProgram(code);
    markUnbacked(inquiry);
    return { kind: 'answer', body: { status: 'answered', data, answer: answerFor(data) } };
  }

  inquiry.logbook.discard(gate);
  // No rewrite can lift a refusal, answer a question back or end an outage.
  if (error.failure !== 'failed' || error.retryable) throw error;
  return fault(error);
}

const fault = (error: OpsError): Step => ({ kind: 'fault', error });

const repairRequest = (message: string, tokenizer: Tokenizer): string =>
  `Error: ${tokenizer.tokenize(message).slice(0, MAX_ERROR_CHARS)}\nSend a corrected program.`;

const repeated = (): OpsError =>
  new OpsError(
    { en: 'That program has already been run.', ko: '모델이 같은 프로그램을 반복했습니다.' },
    { code: 'repeated' },
  );

const noSource = (): OpsError =>
  new OpsError(
    {
      en: 'No source is connected and granted to you. Ask an admin.',
      ko: '연결되어 있고 권한이 부여된 소스가 없습니다. 관리자에게 문의하세요.',
    },
    { code: 'no_source', failure: 'refused' },
  );

const secretInChange = (): OpsError =>
  new OpsError(
    {
      en: 'A value in that request looks like a secret, so the model was not shown it. Nothing was changed. Ask in a form that needs no model (see "help"), or send a program.',
      ko: '요청에 비밀 값으로 보이는 내용이 있어 모델에 전달하지 않았습니다. 아무것도 변경하지 않았습니다. 모델이 필요 없는 형식("도움말" 참고)으로 요청하거나 프로그램을 보내 주세요.',
    },
    { code: 'secret_in_change', failure: 'refused' },
  );
