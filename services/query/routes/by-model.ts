import { OpsError } from '#libs/base';
import type { ReplyBody } from '#libs/messages';
import { extractProgram } from '#libs/model';
import { REMOVED, type Tokenizer } from '#libs/privacy';
import { replyWithoutModel } from '#libs/replies';
import type { Service } from '#libs/runtime';
import { subjectsOf } from '#libs/sources/kit';
import { AFTER_FIRST_LOOK, LAST_TURN } from '../briefing/instructions.ts';
import { confineAfterUntrustedText, type RequestContext } from '../context/context.ts';
import { evidenceWithoutPeople } from '../context/people.ts';
import { concludeAtLimit, concludeInProse, noteWhatDidNotHappen } from '../model/conclusion.ts';
import { describeObservation } from '../model/observation.ts';
import { promptFor, topicsNeeded } from '../model/prompt.ts';
import { questionMessage } from '../model/question.ts';
import type { ModelDeps } from '../model/recipe-questions.ts';
import { programError, valueError } from '../program/errors.ts';
import { newProgram, runProgram, type PlannedWrites, type ProgramDeps } from '../program/run.ts';

const MAX_TURNS = 8;
const MAX_REPAIRS = 2;
const MAX_REPLY_TOKENS = 1_500;
/** Once either limit is passed, the model gets one more turn, in which it must conclude. */
const SOFT_LIMITS = { tokens: 50_000, ms: 3 * 60_000 };
const MAX_ERROR_CHARS = 1_000;

const THINKING = { en: 'Working out what to look up…', ko: '무엇을 조회할지 정하고 있습니다…' };
const RUNNING = { en: 'Reading the data…', ko: '데이터를 조회하고 있습니다…' };

/** The outcome of running one program that the model wrote. */
type ProgramOutcome =
  | { kind: 'answer'; body: ReplyBody | PlannedWrites }
  | { kind: 'observation'; value: unknown; text: string }
  | { kind: 'fault'; error: OpsError };

/**
 * Has a model write a program that answers the request. The model may take several turns, to look at data first or to
 * fix an error.
 */
export async function answerByModel(
  deps: ProgramDeps & ModelDeps & Pick<Service, 'now'>,
  asked: RequestContext,
): Promise<ReplyBody | PlannedWrites> {
  let context = asked;
  const { askModel, now } = deps;
  const { request, classified, trail, signal } = context;
  const { usage } = classified;
  let { topics } = classified;
  if (context.access.granted.length === 0) throw noSource();
  if (!askModel) return replyWithoutModel({ ...classified, ...context.access });

  context.recorder.begin({ route: 'model', programs: [] });
  const startedAt = now();
  const tokenizer = deps.tokenizer(request);
  const messages = [questionMessage(classified, context.access.defaults, (text) => tokenizer.tokenize(text))];
  let prompt = await promptFor(deps, context, topics, tokenizer);

  const written = new Set<string>();
  let seen: { value: unknown } | undefined;
  let lastFault: OpsError | undefined;
  let repairs = 0;

  const opening = openingProgram(context);
  const first = opening === undefined ? undefined : await tryProgram(deps, context, opening, tokenizer);
  if (opening && first?.kind === 'observation') {
    seen = first;
    written.add(opening);
    context = confineAfterUntrustedText(context);
    messages.push(
      { role: 'assistant', content: `\`\`\`js\n${opening}\n\`\`\`` },
      { role: 'user', content: `${first.text}\n${AFTER_FIRST_LOOK}` },
    );
  }

  for (let turn = 1, isLast = false; ; turn++) {
    context.progress(THINKING);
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
    if (reply instanceof OpsError) return replyWithoutModel({ ...classified, ...context.access }, reply.phrase);

    const needed = topicsNeeded(reply.text, prompt);
    if (needed) {
      if (needed.length === 0 || turn >= MAX_TURNS - 1) return concludeAtLimit(request, seen?.value);
      topics = [...needed, ...topics];
      prompt = await promptFor(deps, context, topics, tokenizer);
      continue;
    }

    const program = extractProgram(reply.text);
    if (program === undefined) {
      // The model saw no data and is only apologizing for an error. The error itself tells the asker more.
      if (lastFault && !seen) throw lastFault;
      return concludeInProse(context, reply.text, messages, seen !== undefined, tokenizer);
    }

    const outcome = written.has(program)
      ? fault(lastFault ?? repeated())
      : await tryProgram(deps, context, program, tokenizer);
    written.add(program);
    if (outcome.kind === 'answer') return outcome.body;
    if (outcome.kind === 'observation') seen = outcome;
    lastFault = outcome.kind === 'fault' ? outcome.error : undefined;
    const outOfRepairs = lastFault !== undefined && ++repairs > MAX_REPAIRS;
    if (outOfRepairs && !seen) throw lastFault;
    if (isLast) return concludeAtLimit(request, seen?.value);

    isLast =
      outOfRepairs || turn === MAX_TURNS - 1 || usage.tokens > SOFT_LIMITS.tokens || now() - startedAt > SOFT_LIMITS.ms;
    context = confineAfterUntrustedText(context);
    const feedback =
      outcome.kind === 'fault' ? repairRequest(context.people.hide(outcome.error.message), tokenizer) : outcome.text;
    messages.push(
      { role: 'assistant', content: reply.text },
      { role: 'user', content: isLast && seen ? `${feedback}\n${LAST_TURN}` : feedback },
    );
  }
}

/** A question about trouble starts from a first look, which is run as if the model had written it. */
function openingProgram({ classified: { intent, startsFrom }, access }: RequestContext): string | undefined {
  const isGranted = subjectsOf(access.granted.map(({ catalog }) => catalog)).some(
    ({ name }) => name === startsFrom?.of,
  );
  return intent === 'read' && isGranted
    ? `return observe(await forms.read(${JSON.stringify(startsFrom)}));`
    : undefined;
}

async function tryProgram(
  deps: ProgramDeps,
  context: RequestContext,
  program: string,
  tokenizer: Tokenizer,
): Promise<ProgramOutcome> {
  context.trail.add('program', { code: program });
  const [invented] = tokenizer.unknownTokens(program);
  if (invented) return fault(new OpsError(`${invented} stands for no known value.`, { code: 'token_unknown' }));

  if (context.classified.intent === 'write' && program.includes(REMOVED)) throw secretInChange();

  context.progress(RUNNING);
  const code = tokenizer.restoreCode(program);
  const ready = await newProgram(context, code).catch((error: unknown) => {
    if (error instanceof OpsError && error.code === 'token_unknown') return error;
    throw error;
  });
  if (ready instanceof OpsError) return fault(ready);
  const { result, gate, plan, answerFor } = await runProgram(deps, context, ready);
  if (plan) return { kind: 'answer', body: plan };
  if (result.kind === 'observed') {
    context.recorder.addProgram(code);
    const { people } = context;
    const text = describeObservation(
      people.hide(result.value),
      evidenceWithoutPeople(people, gate.evidence()),
      tokenizer,
    );
    return { kind: 'observation', value: result.value, text };
  }
  const error = result.kind === 'returned' ? valueError(result.value) : programError(result);
  if (!error) {
    const data = result.kind === 'returned' ? result.value : undefined;
    context.recorder.addProgram(code);
    noteWhatDidNotHappen(context);
    return { kind: 'answer', body: { status: 'answered', data, answer: answerFor(data) } };
  }

  context.recorder.discard(gate);
  // Only a mistake in the program is worth another turn. A refusal, a question for the asker or an outage is not.
  if (error.failure !== 'failed' || error.retryable) throw error;
  return fault(error);
}

const fault = (error: OpsError): ProgramOutcome => ({ kind: 'fault', error });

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
