import type { ApiKey } from '#libs/access';
import { OpsError } from '#libs/base';
import { UNDO_SECONDS } from '#libs/changes';
import type { Reply } from '#libs/messages';
import { PERSON_TOKEN } from '#libs/privacy';
import type { Service } from '#libs/runtime';
import type { Input } from '../requests/input.ts';
import { agentConversation } from './agent.ts';

/**
 * Replaces personal data with tokens in what an agent is shown, and puts the values back in what the agent sends. Each
 * call opens its own `AgentTokens`. The values are kept in Redis, encrypted, so that any replica can restore them.
 */
export interface AgentTokens {
  /** Always removes secrets. Personal data becomes tokens, unless the key is `untokenized`. */
  hide<Value>(json: Value): Value;
  /** Gives an `untokenized` key the names and addresses that the query service hid when it read them. */
  reveal(reply: Reply): Promise<Reply>;
  /** Stores the value of each token that `hide` made and that appears in `shown`. */
  remember(shown: unknown): Promise<void>;
  /** Puts the values back into a question, a form or a program's literals. Throws for a token that was never shown. */
  restore(input: Input): Promise<Input>;
}

/**
 * Reduces a token to its kind and digits, ignoring the brackets, backslashes and case that a model may have changed.
 */
const tokenName = (token: string): string => token.replaceAll(/[\\[\]]/g, '').toUpperCase();

export function openAgentTokens(
  options: Pick<Service, 'redis' | 'sealer' | 'tokenizer' | 'concealer'>,
  key: ApiKey,
): AgentTokens {
  const { redis } = options;
  const owner = { conversation: agentConversation(key) };
  const tokenizer = options.tokenizer(owner);
  const sealer = options.sealer('conversations');
  const redisKey = (token: string): string => `agent-token:${key.id}:${tokenName(token)}`;
  const tokensIn = (text: string): string[] => options.tokenizer(owner).unknownTokens(text);

  return {
    hide(json) {
      const tokenized = tokenizer.tokenizeValue(json);
      return key.untokenized ? tokenizer.restoreValue(tokenized) : tokenized;
    },
    reveal: async (reply) => (key.untokenized ? options.concealer(owner).revealAll(reply, PERSON_TOKEN) : reply),
    async remember(shown) {
      const issued = tokensIn(JSON.stringify(shown)).filter((token) => tokenizer.restore(token) !== token);
      await Promise.all(
        issued.map((token) =>
          redis.set(redisKey(token), sealer.seal(tokenizer.restore(token), redisKey(token)), 'EX', UNDO_SECONDS),
        ),
      );
    },
    async restore(input) {
      const words = 'form' in input ? JSON.stringify(input.form) : 'text' in input ? input.text : input.code;
      const tokens = tokensIn(words);
      if (tokens.length === 0) return input;
      const stored = await redis.mgetBuffer(tokens.map(redisKey));
      for (const [index, token] of tokens.entries()) {
        const sealed = stored[index];
        const [kind = ''] = tokenName(token).split('_');
        // The tokenizer can restore only tokens that it has made, so the stored value is tokenized again. The value is
        // passed in a field named after its kind, so that even a bare number is recognized.
        if (sealed) tokenizer.tokenizeValue({ [kind]: sealer.open(sealed, redisKey(token)) });
      }
      const [unknown] = tokenizer.unknownTokens(words);
      if (unknown) {
        const reason = `${unknown} stands for no value that this key was shown in the last 7 days. Read the data again.`;
        throw new OpsError(reason, { code: 'token_unknown' });
      }
      if ('form' in input) return tokenizer.restoreValue(input);
      return 'text' in input ? { text: tokenizer.restore(words) } : { code: tokenizer.restoreCode(words) };
    },
  };
}
