import { AgentTool, type ApiKey } from '#libs/access';
import { counted, OpsError } from '#libs/base';
import { createLimiter } from '#libs/limiter';
import type { Service } from '#libs/runtime';
import { HttpError } from '../http/caller.ts';
import { agentSubject, UNNAMED, type Agent } from './agent.ts';

const MINUTE_MS = 60_000;

/** Checks an agent's key, its list of tools and its rate limit. Each method throws the reason for a refusal. */
export interface Admission {
  admitKey(key: ApiKey): Promise<void>;
  admitCall(agent: Agent, tool: AgentTool): Promise<void>;
}

export function allowedTools({ tools }: ApiKey): AgentTool[] {
  return AgentTool.options.filter((tool) => tools?.includes(tool) ?? true);
}

export function createAdmission({
  redis,
  policy,
  trail: openTrail,
}: Pick<Service, 'redis' | 'policy' | 'trail'>): Admission {
  const limit = policy.agents.callsPerMinute;
  const quota = { name: 'calls', limit, bulkLimit: limit, windowMs: MINUTE_MS };

  /** Records a refusal at most once a minute for each cause, so that a flood of calls does not flood the audit log. */
  async function record(agent: Agent, cause: string, reason: string): Promise<void> {
    if (!(await redis.set(`agent-denied:${agent.key.id}:${cause}`, 1, 'PX', MINUTE_MS, 'NX'))) return;
    const trail = openTrail(agentSubject(agent));
    trail.add('access_denied', { reason });
    await trail.flush();
  }

  /**
   * Counts a call against the key's rate limit. Returns 0 if the call is allowed, or else the milliseconds until the
   * key may call again. An agent is told to wait, and its call is never queued.
   */
  async function rateLimitWaitMs({ id }: ApiKey): Promise<number> {
    const limiter = createLimiter(redis, `agent:${id}`);
    const full = new AbortController();
    try {
      await limiter.acquire({ quotas: [quota], person: id, bulk: false }, full.signal, (waitMs) => full.abort(waitMs));
      return 0;
    } catch (error) {
      if (full.signal.aborted) return Number(full.signal.reason);
      if (error instanceof OpsError && error.retryAfterMs) return error.retryAfterMs;
      throw error;
    }
  }

  return {
    async admitKey(key) {
      const reason = whyKeyIsRefused(key);
      if (!reason) return;
      await record({ key, name: UNNAMED }, 'role', reason);
      throw new HttpError(403, reason);
    },
    async admitCall(agent, tool) {
      const { key } = agent;
      if (!allowedTools(key).includes(tool)) {
        const reason = `The key ${key.name} may not call ${tool}. Its tools: ${allowedTools(key).join(', ')}.`;
        await record(agent, tool, reason);
        throw new OpsError(reason, { code: 'tool_refused', failure: 'refused' });
      }
      const retryAfterMs = await rateLimitWaitMs(key);
      if (retryAfterMs === 0) return;
      const reason = `The key ${key.name} is over its rate limit of ${counted(limit, 'call')} a minute.`;
      await record(agent, 'rate', reason);
      const remedy = `Call again in ${counted(Math.ceil(retryAfterMs / 1_000), 'second')}.`;
      throw new OpsError(`${reason} ${remedy}`, { code: 'rate_limited', failure: 'refused', retryAfterMs });
    },
  };
}

function whyKeyIsRefused({ name, roles }: ApiKey): string | undefined {
  if (roles.includes('approve')) {
    return `The key ${name} can approve changes, and an agent must never hold such a key. Give it a key with only the ask role.`;
  }
  return roles.includes('ask') ? undefined : `The key ${name} lacks the ask role.`;
}
