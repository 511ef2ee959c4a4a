import { createBudget, type BudgetOptions } from '#libs/budget';
import { OpsError } from '#libs/errors';
import type { Vault } from '#libs/pii';
import { estimateTokens, type Reply } from './completion.ts';
import { createEndpoint, type Call, type Endpoint, type Message } from './endpoint.ts';
import { ModelCutOff, modelFailure } from './failure.ts';
import type { EndpointSettings, ModelSettings, Purpose } from './settings.ts';

const MAX_PROMPT_TOKENS = 100_000;
/** A reasoning model's thinking counts against its limit, so it gets this much on top of the reply's. */
const THINKING_TOKENS = 4_096;

export interface ModelsOptions extends BudgetOptions {
  settings: ModelSettings;
}

export interface CompletionRequest {
  purpose: Purpose;
  /** Whose share of the budget pays for it. */
  person: string;
  /** Our own text. It is not tokenized, so that it is the same in every conversation and providers cache it. */
  system: string;
  messages: Message[];
  vault: Vault;
  maxTokens: number;
  seed: string;
  signal?: AbortSignal | undefined;
}

export interface Completion {
  /** Without any reasoning, and with its tokens unrestored. */
  text: string;
  tokens: number;
  model: string;
  /** The messages as they left, for the audit log. */
  sent: Message[];
}

export interface Models {
  complete(request: CompletionRequest): Promise<Completion>;
}

interface Provider extends EndpointSettings {
  send: Endpoint;
  /** The models here that have been seen to think. */
  thinkers: Set<string>;
}

type Prompt = Omit<Call, 'model'> & { person: string };

/** The single exit to a model: everything that passes is tokenized and counted against the budget. */
export function createModels(options: ModelsOptions): Models {
  const { settings, log } = options;
  const reserve = createBudget(options);
  const open = (endpoint: EndpointSettings): Provider => ({
    ...endpoint,
    send: createEndpoint(endpoint, log),
    thinkers: new Set(),
  });
  const primary = open(settings.primary);
  const fallback = settings.fallback && open(settings.fallback);

  async function spend(provider: Provider, call: Call & Prompt): Promise<Reply> {
    call.signal?.throwIfAborted();
    const reserved = call.promptEstimate + call.maxTokens;
    const settle = await reserve(call.person, reserved);
    let used = reserved;
    try {
      const reply = await provider.send(call);
      used = reply.tokens;
      return reply;
    } catch (error) {
      // A call that we walked away from may have been billed in full. One that was refused was not.
      if (error instanceof OpsError && error.code !== 'model_timeout') used = 0;
      throw error;
    } finally {
      await settle(used);
    }
  }

  async function ask(provider: Provider, purpose: Purpose, prompt: Prompt, spentBefore = 0): Promise<Completion> {
    const { prefix, thinkers } = provider;
    const model = provider.models[purpose];
    const hadRoom = thinkers.has(model);
    const maxTokens = prompt.maxTokens + (hadRoom ? THINKING_TOKENS : 0);
    const { text, ending, reasoned, tokens: used } = await spend(provider, { ...prompt, model, maxTokens });
    const tokens = spentBefore + used;

    if (ending === 'cut_off') {
      if (!reasoned || hadRoom) throw new ModelCutOff(tokens);
      thinkers.add(model);
      return ask(provider, purpose, prompt, tokens);
    }
    if (ending === 'prompt_truncated') throw modelFailure('model_too_long', { prefix, model });
    if (ending === 'filtered' || text === '') throw modelFailure('model_no_answer', { prefix, model });
    return { text, tokens, model, sent: prompt.messages };
  }

  return {
    async complete({ purpose, person, vault, maxTokens, seed, signal, ...request }) {
      const system = vault.removeCredentials(request.system);
      const messages = request.messages.map(({ role, content }) => ({ role, content: vault.tokenize(content) }));
      const promptEstimate = messages.reduce(
        (sum, { content }) => sum + estimateTokens(content),
        estimateTokens(system),
      );
      const target = { prefix: primary.prefix, model: primary.models[purpose] };
      if (promptEstimate > MAX_PROMPT_TOKENS) throw modelFailure('model_too_long', target);

      const prompt = { person, system, messages, promptEstimate, maxTokens, seed, signal };
      try {
        return await ask(primary, purpose, prompt).catch((error: unknown) => {
          if (!fallback || !isEndpointFailure(error)) throw error;
          log.warn({ code: error.code }, 'trying the fallback model');
          // When both fail, the primary's fault is the one to mend.
          return ask(fallback, purpose, prompt).catch((second: unknown) => {
            throw isEndpointFailure(second) ? error : second;
          });
        });
      } catch (error) {
        const reason: unknown = signal?.reason;
        throw reason instanceof DOMException && reason.name === 'TimeoutError'
          ? modelFailure('model_timeout', target)
          : error;
      }
    },
  };
}

function isEndpointFailure(error: unknown): error is OpsError {
  return error instanceof OpsError && error.code.startsWith('model_') && !(error instanceof ModelCutOff);
}
