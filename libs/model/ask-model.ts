import { OpsError } from '#libs/base';
import type { Usage } from '#libs/messages';
import type { AuditTrail, Service } from '#libs/runtime';
import { ChargedFailure } from './failure.ts';
import { createModels, type Completion, type CompletionRequest } from './models.ts';
import { readModelSettings } from './settings.ts';

/** Makes one model call. Whether or not it succeeds, it is added to the audit trail and to `usage`. */
export type AskModel = (prompt: CompletionRequest, trail: AuditTrail, usage: Usage) => Promise<Completion>;

/** Returns the function that calls the model, or undefined when no model is configured. */
export function connectModel({
  env,
  redis,
  policy,
  bus,
  log,
  now,
}: Pick<Service, 'env' | 'redis' | 'policy' | 'bus' | 'log' | 'now'>): AskModel | undefined {
  const settings = readModelSettings(env);
  if (!settings) return undefined;
  const models = createModels({
    settings,
    redis,
    log,
    now,
    budget: policy.budget,
    timezone: policy.timezone,
    announce: (announcement) => bus.publish('announcements', announcement.id, announcement),
  });

  return async (prompt, trail, usage) => {
    const { purpose } = prompt;
    try {
      const completion = await models.complete(prompt);
      const { model, tokens, sent, text } = completion;
      usage.modelCalls += 1;
      usage.tokens += tokens;
      // Each turn repeats the messages of the turn before it, so only the newest message is recorded.
      const seen = sent.length === 1 ? { system: prompt.system, sent } : { sent: sent.slice(-1) };
      trail.add('model', { purpose, model, tokens, ...seen, reply: text });
      return completion;
    } catch (error) {
      const tokens = error instanceof ChargedFailure ? error.tokens : 0;
      usage.modelCalls += tokens > 0 ? 1 : 0;
      usage.tokens += tokens;
      trail.add('model', { purpose, tokens, error: error instanceof OpsError ? error.code : 'unexpected' });
      throw error;
    }
  };
}
