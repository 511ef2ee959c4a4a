import { OpsError } from '#libs/base';
import type { Tokenizer } from '#libs/privacy';
import { createBudget, type BudgetOptions } from './budget/budget.ts';
import { estimateTokens, type ModelReply } from './completion.ts';
import { createEndpoint, type EndpointCall, type Endpoint, type ChatMessage } from './endpoint.ts';
import { ChargedFailure, modelFailure } from './failure.ts';
import type { EndpointSettings, ModelSettings, Purpose } from './settings.ts';

const MAX_PROMPT_TOKENS = 100_000;
/** Unless the provider cut the prompt, our token estimate is seldom more than this many times the provider's count. */
const USUAL_OVERESTIMATE = 1.4;
/** Filler that means nothing to a model. It raises the provider's token count, unless the provider cuts the prompt. */
const PADDING = `\n\n${'. '.repeat(16)}`;

interface ModelsOptions extends BudgetOptions {
  settings: ModelSettings;
  /** The wait before a failed call is first tried again. Tests shorten it. */
  firstRetryMs?: number;
}

export interface CompletionRequest {
  purpose: Purpose;
  /** The person whose share of the budget pays for the call. */
  person: string;
  /**
   * The system prompt, which opsgate writes. It is not tokenized, so that it is the same in every conversation and
   * providers can cache it.
   */
  system: string;
  messages: ChatMessage[];
  tokenizer: Tokenizer;
  maxTokens: number;
  seed: string;
  signal?: AbortSignal | undefined;
}

export interface Completion {
  /** The reply without the model's reasoning. Its placeholders for personal data have not been restored. */
  text: string;
  /** All the tokens that were charged for this completion, including those of failed tries. */
  tokens: number;
  model: string;
  /** The messages as they were sent to the provider, for the audit log. */
  sent: ChatMessage[];
}

interface Models {
  complete(request: CompletionRequest): Promise<Completion>;
}

interface Provider extends EndpointSettings {
  send: Endpoint;
  /** This provider's models that have been seen to spend tokens on thinking. */
  reasoningModels: Set<string>;
}

type Prompt = Omit<EndpointCall, 'model'> & { person: string; onCharge: (tokens: number) => void };

/** Every prompt goes to a model through here. Its messages are tokenized, and its cost is charged to the budget. */
export function createModels(options: ModelsOptions): Models {
  const { settings, log, firstRetryMs } = options;
  const reserve = createBudget(options);
  const open = (endpoint: EndpointSettings): Provider => ({
    ...endpoint,
    send: createEndpoint(endpoint, log, firstRetryMs),
    reasoningModels: new Set(),
  });
  const primary = open(settings.primary);
  const fallback = settings.fallback && open(settings.fallback);

  async function spend(provider: Provider, call: EndpointCall & Prompt): Promise<ModelReply> {
    call.signal?.throwIfAborted();
    const reserved = call.promptEstimate + call.maxTokens;
    const settle = await reserve(call.person, reserved);
    let used = reserved;
    try {
      const reply = await provider.send(call);
      used = reply.tokens;
      return reply;
    } catch (error) {
      // A call that timed out or was aborted may have been billed in full. One that was refused was not.
      if (error instanceof OpsError && error.code !== 'model_timeout') used = 0;
      throw error;
    } finally {
      call.onCharge(used);
      await settle(used);
    }
  }

  /**
   * Ollama silently drops what does not fit its context. When the count of prompt tokens looks like a context size, the
   * call is repeated with a longer prompt. If the count stays the same, the prompt was cut.
   */
  async function spendOnWholePrompt(provider: Provider, call: EndpointCall & Prompt): Promise<ModelReply> {
    const reply = await spend(provider, call);
    if (call.promptEstimate <= reply.promptTokens * USUAL_OVERESTIMATE || !isContextSize(reply.promptTokens))
      return reply;
    const padded = await spend(provider, { ...call, system: call.system + PADDING });
    if (padded.promptTokens === reply.promptTokens)
      throw modelFailure('model_too_long', { ...provider, model: call.model });
    return reply;
  }

  async function ask(
    provider: Provider,
    purpose: Purpose,
    prompt: Prompt,
  ): Promise<Pick<Completion, 'text' | 'model'>> {
    const { prefix, reasoningModels, thinkingTokens } = provider;
    const model = provider.models[purpose];
    const hadRoom = reasoningModels.has(model);
    const maxTokens = prompt.maxTokens + (hadRoom ? thinkingTokens : 0);
    const { text, ending, reasoned } = await spendOnWholePrompt(provider, { ...prompt, model, maxTokens });

    if (ending === 'cut_off') {
      if (!reasoned || hadRoom) throw modelFailure('model_cut_off', { prefix, model });
      reasoningModels.add(model);
      return ask(provider, purpose, prompt);
    }
    if (ending === 'filtered' || text === '') throw modelFailure('model_no_answer', { prefix, model });
    return { text, model };
  }

  return {
    async complete({ purpose, person, tokenizer, maxTokens, seed, signal, ...request }) {
      const system = tokenizer.removeCredentials(request.system);
      const messages = request.messages.map(({ role, content }) => ({ role, content: tokenizer.tokenize(content) }));
      const promptEstimate = messages.reduce(
        (sum, { content }) => sum + estimateTokens(content),
        estimateTokens(system),
      );
      const target = { prefix: primary.prefix, model: primary.models[purpose] };
      if (promptEstimate > MAX_PROMPT_TOKENS) throw modelFailure('model_too_long', target);

      let tokens = 0;
      const onCharge = (charged: number): void => void (tokens += charged);
      const prompt = { person, system, messages, promptEstimate, maxTokens, seed, signal, onCharge };
      try {
        const answer = await ask(primary, purpose, prompt).catch((error: unknown) => {
          if (!fallback || !isEndpointFailure(error)) throw error;
          log.warn({ code: error.code }, 'trying the fallback model');
          // When both models fail, the primary's error is reported, since that is the fault to fix.
          return ask(fallback, purpose, prompt).catch((second: unknown) => {
            throw isEndpointFailure(second) ? error : second;
          });
        });
        return { ...answer, tokens, sent: messages };
      } catch (error) {
        const reason: unknown = signal?.reason;
        const isLate = reason instanceof DOMException && reason.name === 'TimeoutError';
        const failure = isLate ? modelFailure('model_timeout', target) : error;
        throw failure instanceof OpsError && tokens > 0 ? new ChargedFailure(failure, tokens) : failure;
      }
    },
  };
}

function isEndpointFailure(error: unknown): error is OpsError {
  return error instanceof OpsError && error.code.startsWith('model_') && error.code !== 'model_cut_off';
}

/**
 * Whether a token count looks like a context length. Those are set in multiples of 1,024 or in round thousands, and a
 * server's count may be off by a token or two.
 */
function isContextSize(tokens: number): boolean {
  return (tokens > 2_000 && (tokens + 1) % 1_024 <= 3) || (tokens >= 8_000 && tokens % 1_000 === 0);
}
