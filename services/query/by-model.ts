import { OpsError } from '#libs/errors';
import { withoutModel } from '#libs/help';
import { extractProgram, type Message } from '#libs/llm';
import { wordsOf, type ReplyBody } from '#libs/messages';
import type { Vault } from '#libs/pii';
import type { Inquiry, Plan } from './inquiry.ts';
import { unfoundedFigures } from './model/figures.ts';
import { observationOf } from './model/observation.ts';
import { questionMessage, systemPrompt } from './model/prompt.ts';
import { prose } from './present.ts';
import { errorOf, newProgram, runProgram } from './program.ts';

const MAX_TURNS = 8;
const MAX_REPAIRS = 2;
const MAX_REPLY_TOKENS = 1_500;
const MAX_REQUEST_TOKENS = 60_000;
const MAX_ERROR_CHARS = 1_000;

const THINKING = { en: 'Working out what to look up…', ko: '무엇을 조회할지 정하고 있습니다…' };
const RUNNING = { en: 'Reading the data…', ko: '데이터를 조회하고 있습니다…' };

type Step =
  | { kind: 'answer'; body: ReplyBody | Plan }
  | { kind: 'observation'; text: string }
  | { kind: 'fault'; error: OpsError };

/** The model writes a program, and may look at data or mend an error before the last one. */
export async function answerByModel(inquiry: Inquiry): Promise<ReplyBody | Plan> {
  const { service, request, askModel, granted, topics, nearest, trail, usage, signal } = inquiry;
  if (granted.length === 0) throw noSource();
  if (!askModel) return { status: 'failed', answer: withoutModel(nearest, request.language) };

  inquiry.basis = { route: 'model' };
  const vault = service.vault(request);
  const catalogs = granted.map(({ catalog }) => catalog);
  const system = systemPrompt(catalogs, topics, inquiry.intent === 'write' ? service.policy : undefined);
  const messages = [questionMessage(inquiry, inquiry.defaultZone, (text) => vault.tokenize(text))];
  // The same question in the same minute gets the same seed.
  const seed = `${request.asOf.slice(0, 'yyyy-mm-ddThh:mm'.length)} ${wordsOf(request)}`;
  const written = new Set<string>();
  let observed = false;
  let lastFault: OpsError | undefined;
  let repairs = 0;

  for (let turn = 0; turn < MAX_TURNS && usage.tokens < MAX_REQUEST_TOKENS; turn++) {
    inquiry.progress(THINKING);
    const prompt = { purpose: 'answer', system, messages, vault, maxTokens: MAX_REPLY_TOKENS, seed, signal } as const;
    const reply = await askModel(prompt, trail, usage).catch((error: unknown) => {
      if (error instanceof OpsError && !signal.aborted) return error;
      throw error;
    });
    if (reply instanceof OpsError)
      return { status: 'failed', answer: withoutModel(nearest, request.language, reply.phrase) };

    const program = extractProgram(reply.text);
    if (program === undefined) {
      // With nothing observed, an apology for an error is no answer; the error is.
      if (lastFault && !observed) throw lastFault;
      return conclusion(inquiry, reply.text, messages, observed, vault);
    }

    const step = written.has(program) ? fault(lastFault ?? repeated()) : await tryProgram(inquiry, program, vault);
    written.add(program);
    if (step.kind === 'answer') return step.body;
    if (step.kind === 'fault' && ++repairs > MAX_REPAIRS) throw step.error;

    observed ||= step.kind === 'observation';
    lastFault = step.kind === 'fault' ? step.error : undefined;
    const feedback = step.kind === 'fault' ? repairRequest(step.error, vault) : step.text;
    messages.push({ role: 'assistant', content: reply.text }, { role: 'user', content: feedback });
  }
  throw unconcluded();
}

async function tryProgram(inquiry: Inquiry, program: string, vault: Vault): Promise<Step> {
  inquiry.trail.add('program', { code: program });
  const [invented] = vault.unknownTokens(program);
  if (invented) return fault(new OpsError(`${invented} stands for no known value.`, { code: 'token_unknown' }));

  inquiry.progress(RUNNING);
  const code = vault.restoreCode(program);
  inquiry.basis.code = code;
  const { ending, gate, plan, answerFor } = await runProgram(inquiry, newProgram(inquiry, code));
  if (plan) return { kind: 'answer', body: plan };
  const evidence = gate.evidence();
  if (ending.kind === 'observed') return { kind: 'observation', text: observationOf(ending.value, evidence, vault) };
  if (ending.kind === 'returned' && ending.value !== undefined && ending.value !== null) {
    markUnbacked(inquiry);
    return { kind: 'answer', body: { status: 'answered', data: ending.value, answer: answerFor(ending.value) } };
  }

  const error = ending.kind === 'returned' ? returnedNothing() : errorOf(ending);
  inquiry.discard(gate);
  // No rewrite can lift a refusal, answer a question back or end an outage.
  if (error.failure !== 'failed' || error.retryable) throw error;
  return fault(error);
}

function conclusion(inquiry: Inquiry, text: string, messages: Message[], observed: boolean, vault: Vault): ReplyBody {
  const { run } = inquiry.openGate();
  const answer = prose(vault.restore(text));
  if (!observed && /[?？]/.test(text)) return { status: 'clarify', answer };
  markUnbacked(inquiry);

  const shown = messages.filter(({ role }) => role === 'user').map(({ content }) => content);
  const figures = unfoundedFigures(text, shown).join(', ');
  if (figures) {
    run.notice({
      en: `The model wrote figures that are not in the data it saw: ${figures}. Check them.`,
      ko: `모델이 조회한 데이터에 없는 수치를 썼습니다: ${figures}. 직접 확인하세요.`,
    });
  }
  return { status: 'answered', answer };
}

/** Whatever the model's words claim, the reader learns what did not happen. */
function markUnbacked({ openGate, hasRead, intent }: Inquiry): void {
  const { run } = openGate();
  if (!hasRead) run.incomplete(NOTHING_READ);
  if (intent === 'write') run.notice({ en: 'Nothing was changed.', ko: '아무것도 변경하지 않았습니다.' });
}

const NOTHING_READ = {
  en: 'The model said this without reading any data.',
  ko: '모델이 데이터를 조회하지 않고 작성한 내용입니다.',
};

const fault = (error: OpsError): Step => ({ kind: 'fault', error });

const repairRequest = ({ message }: OpsError, vault: Vault): string =>
  `Error: ${vault.tokenize(message).slice(0, MAX_ERROR_CHARS)}\nSend a corrected program.`;

const returnedNothing = (): OpsError =>
  new OpsError(
    { en: 'The program returned nothing.', ko: '프로그램이 아무 값도 반환하지 않았습니다.' },
    { code: 'no_value' },
  );

const repeated = (): OpsError =>
  new OpsError(
    { en: 'The same program was written again.', ko: '모델이 같은 프로그램을 반복했습니다.' },
    { code: 'repeated' },
  );

const unconcluded = (): OpsError =>
  new OpsError(
    {
      en: 'I looked as far as one question may and reached no conclusion. Ask a narrower question.',
      ko: '질문 하나에 허용된 만큼 조회했지만 결론을 내지 못했습니다. 범위를 좁혀 다시 질문해 주세요.',
    },
    { code: 'unconcluded' },
  );

const noSource = (): OpsError =>
  new OpsError(
    {
      en: 'No source is connected and granted to you. Ask an admin.',
      ko: '연결되어 있고 권한이 부여된 소스가 없습니다. 관리자에게 문의하세요.',
    },
    { code: 'no_source', failure: 'refused' },
  );
