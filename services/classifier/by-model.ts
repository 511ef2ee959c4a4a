// Serves the `unsure` queue with one small model call. A request comes here with the intent `read` if the rules know that
// much and a form might express it, and otherwise with `other`.
import { OpsError, type Phrase } from '#libs/base';
import { isGranted, emptyEvidence, requestText, type Classified } from '#libs/messages';
import type { AskModel } from '#libs/model';
import { replyWithoutModel } from '#libs/replies';
import type { Service } from '#libs/runtime';
import { catalogs } from '#libs/sources';
import { previousTurn, type Matcher } from '#libs/understanding';
import { dispatch, type DispatchDeps } from './dispatch.ts';
import { formCallFor } from './form-call.ts';

const MAX_TOKENS = 500;

const UNREADABLE = {
  en: 'I could not tell what that asks for, because the model gave an unreadable answer. Try other words.',
  ko: '모델의 응답을 해석하지 못해 요청 내용을 파악할 수 없었습니다. 다른 표현으로 다시 질문해 주세요.',
};

/** Asks a model for the intent, the topics and a form. If the model fails, nothing is guessed. */
export async function classifyByModel(
  deps: DispatchDeps & Pick<Service, 'trail' | 'tokenizer'>,
  askModel: AskModel | undefined,
  matcher: Matcher,
  unsure: Classified,
  signal: AbortSignal,
): Promise<void> {
  const { request, usage } = unsure;
  // If no model is connected, the query service sends the reply. Only that service knows which sources are connected,
  // and so which forms and recipes to suggest.
  if (!askModel) return deps.enqueue('programs', { ...unsure, intent: 'read' });

  function fail(reason: Phrase): Promise<void> {
    // A read does not depend on this call, and programs may be written by another model.
    if (unsure.intent === 'read') return dispatch(deps, unsure);
    const granted = catalogs.filter(({ name }) => isGranted(request.asker, name)).map((catalog) => ({ catalog }));
    return deps.reply(request, {
      ...replyWithoutModel({ ...unsure, granted }, reason),
      evidence: { ...emptyEvidence(request.asOf), ...usage },
    });
  }

  const trail = deps.trail(request);
  const tokenizer = deps.tokenizer(request);
  const call = formCallFor(unsure, previousTurn(unsure, matcher, catalogs));
  const { system, user } = call.prompt(deps.policy, tokenizer);
  try {
    const { text } = await askModel(
      {
        purpose: 'classify',
        person: request.asker.person,
        system,
        messages: [{ role: 'user', content: user }],
        tokenizer,
        maxTokens: MAX_TOKENS,
        seed: requestText(request),
        signal,
      },
      trail,
      usage,
    );
    const verdict = call.read(text, tokenizer);
    if (!verdict) return await fail(UNREADABLE);

    const { intent, topics, form, rejection } = verdict;
    trail.add('classification', { by: 'model', intent, topics, form, rejection });
    await dispatch(deps, { ...unsure, intent, topics, ...(form && { form, formByModel: true }) });
  } catch (error) {
    if (signal.aborted || !(error instanceof OpsError)) throw error;
    await fail(error.phrase);
  } finally {
    await trail.flush();
  }
}
