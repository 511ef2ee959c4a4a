import { OpsError, type Phrase } from '#libs/base';
import type { EndpointSettings } from './settings.ts';

/** A failure that came after tokens had been charged to the budget. */
export class ChargedFailure extends OpsError {
  readonly tokens: number;

  constructor({ phrase, code, failure }: OpsError, tokens: number) {
    super(phrase, { code, failure });
    this.tokens = tokens;
  }
}

interface Target extends Pick<EndpointSettings, 'prefix'> {
  model: string;
}

/** The message for each failure. A provider's own message is never shown, since it can quote the key or the prompt. */
const PHRASES = {
  model_bad_key: ({ prefix }) => ({
    en: `The model provider refused the API key. Ask an admin to check ${prefix}API_KEY and its permissions.`,
    ko: `모델 제공자가 API 키를 거부했습니다. 관리자에게 ${prefix}API_KEY 값과 권한 확인을 요청해 주세요.`,
  }),
  model_unknown: ({ prefix, model }) => ({
    en: `The model "${model}" was not found. Ask an admin to check the model's name and ${prefix}BASE_URL.`,
    ko: `"${model}" 모델을 찾을 수 없습니다. 관리자에게 모델 이름과 ${prefix}BASE_URL 확인을 요청해 주세요.`,
  }),
  model_retired: ({ prefix, model }) => ({
    en: `The model "${model}" has been retired. Ask an admin to name a current one in ${prefix}MODEL or ${prefix}CLASSIFIER_MODEL.`,
    ko: `"${model}" 모델은 서비스가 종료되었습니다. 관리자에게 ${prefix}MODEL 또는 ${prefix}CLASSIFIER_MODEL 변경을 요청해 주세요.`,
  }),
  model_unreachable: ({ prefix }) => ({
    en: `The model endpoint could not be reached. Try again shortly, or ask an admin to check ${prefix}BASE_URL.`,
    ko: `모델 엔드포인트에 연결할 수 없습니다. 잠시 후 다시 시도하거나 관리자에게 ${prefix}BASE_URL 확인을 요청해 주세요.`,
  }),
  model_timeout: ({ prefix }) => ({
    en: `The model timed out. Try again, or ask an admin to raise ${prefix}TIMEOUT_SECONDS.`,
    ko: `모델 응답 시간이 초과되었습니다. 다시 시도하거나 관리자에게 ${prefix}TIMEOUT_SECONDS 상향을 요청해 주세요.`,
  }),
  model_rate_limited: () => ({
    en: 'The model provider is limiting our requests. Try again in a minute.',
    ko: '모델 제공자가 요청 속도를 제한하고 있습니다. 1분쯤 뒤에 다시 시도해 주세요.',
  }),
  model_no_credit: () => ({
    en: "The account at the model provider is out of credit or quota. Ask an admin to check the provider's billing.",
    ko: '모델 제공자 계정의 크레딧 또는 할당량이 소진되었습니다. 관리자에게 결제 상태 확인을 요청해 주세요.',
  }),
  model_unavailable: () => ({
    en: 'The model provider is failing at the moment. Try again shortly.',
    ko: '모델 제공자 쪽에서 오류가 발생하고 있습니다. 잠시 후 다시 시도해 주세요.',
  }),
  model_too_long: () => ({
    en: "The conversation is too long for the model. Ask again in a new thread, or ask an admin to raise the model's context length.",
    ko: '대화가 모델이 읽을 수 있는 길이를 넘었습니다. 새 스레드에서 다시 묻거나 관리자에게 모델의 컨텍스트 길이 상향을 요청해 주세요.',
  }),
  model_rejected: ({ model }) => ({
    en: `The model provider rejected the request. Ask an admin to check that "${model}" is a chat model.`,
    ko: `모델 제공자가 요청을 거부했습니다. 관리자에게 "${model}" 모델이 채팅용 모델인지 확인을 요청해 주세요.`,
  }),
  model_bad_reply: ({ prefix }) => ({
    en: `The endpoint's reply is not a chat completion. Ask an admin to check ${prefix}BASE_URL, which usually ends in /v1.`,
    ko: `엔드포인트의 응답 형식이 올바르지 않습니다. 관리자에게 ${prefix}BASE_URL 확인을 요청해 주세요. 보통 /v1로 끝납니다.`,
  }),
  model_no_answer: () => ({
    en: 'The model gave no answer, or its content filter withheld it. Try asking in other words.',
    ko: '모델이 답하지 않았거나 콘텐츠 필터가 답변을 막았습니다. 표현을 바꿔서 다시 물어봐 주세요.',
  }),
  model_cut_off: ({ prefix }) => ({
    en: `The model's reply was cut off at its length limit, so none of it was used. Ask a narrower question. For a reasoning model, an admin can raise ${prefix}THINKING_TOKENS.`,
    ko: `모델의 답변이 길이 제한에 걸려 잘렸기 때문에 사용하지 않았습니다. 질문 범위를 좁혀서 다시 물어봐 주세요. 추론 모델이라면 관리자가 ${prefix}THINKING_TOKENS 값을 올릴 수 있습니다.`,
  }),
} satisfies Record<string, (target: Target) => Phrase>;

export type FailureCode = keyof typeof PHRASES;

export function modelFailure(code: FailureCode, target: Target): OpsError {
  return new OpsError(PHRASES[code](target), { code });
}

const TOO_LONG = /context[ _](?:length|window|size)|(?:prompt|input) (?:is )?too long|input token[^.]* exceed/i;

/** Picks the failure code for an HTTP error. Providers differ in both statuses and bodies, so both are read. */
export function classifyFailure(status: number, body: string): FailureCode {
  if (status === 402 || /insufficient_quota|credit balance|daily free allocation/i.test(body)) return 'model_no_credit';
  if (status === 429) return 'model_rate_limited';
  if (status === 401 || status === 403 || /api[ _]key[ _](?:not valid|invalid)|valid api key/i.test(body)) {
    return 'model_bad_key';
  }
  if (status === 410 || /decommissioned|retired|has been deprecated/i.test(body)) return 'model_retired';
  if (status === 404 || /no such model|model_not_found|(?:unknown|invalid) model/i.test(body)) return 'model_unknown';
  if (status === 413 || TOO_LONG.test(body)) return 'model_too_long';
  // OpenAI and Azure send this error when a model was still thinking as it reached its token limit.
  if (/(?:max_\w*tokens|output limit)[^.]* (?:was )?reached|higher max_\w*tokens/i.test(body)) return 'model_cut_off';
  if (/content[_ ](?:filter|policy|safety|management)|ResponsibleAIPolicy|invalid_prompt/i.test(body))
    return 'model_no_answer';
  if (status >= 500 || status === 408 || status === 409) return 'model_unavailable';
  return status < 400 ? 'model_bad_reply' : 'model_rejected';
}
