import type { ApiKey } from '#libs/access';
import { OpsError } from '#libs/base';
import { UNDO_SECONDS } from '#libs/changes';
import type { Reply, Request } from '#libs/messages';
import { PERSON_TOKEN } from '#libs/privacy';
import type { Service } from '#libs/runtime';
import { conversationOf } from './agent.ts';

/** Tokens between an agent and its data, for one call. The values behind them are kept, encrypted, for every replica. */
export interface Disguise {
  /** Always removes secrets. Personal data becomes tokens, unless the key is `untokenized`. */
  hide<Value>(json: Value): Value;
  /** Query hides the names and addresses that it read. An `untokenized` key gets them back. */
  reveal(reply: Reply): Promise<Reply>;
  /** Keeps the values behind those tokens of `hide` that are about to be shown. */
  remember(shown: unknown): Promise<void>;
  /** Puts the values back into a question, or into a program's literals. Throws for a token that was never shown. */
  restore(input: Request['input']): Promise<Request['input']>;
}

/** A token's kind and digits, however a model has spelt it. */
const nameOf = (token: string): string => token.replaceAll(/[\\[\]]/g, '').toUpperCase();

export function openDisguise(service: Service, key: ApiKey): Disguise {
  const { redis } = service;
  const owner = { conversation: conversationOf(key) };
  const tokenizer = service.tokenizer(owner);
  const sealer = service.sealer('conversations');
  const placeOf = (token: string): string => `agent-token:${key.id}:${nameOf(token)}`;
  const tokensIn = (text: string): string[] => service.tokenizer(owner).unknownTokens(text);

  return {
    hide(json) {
      const tokenized = tokenizer.tokenizeValue(json);
      return key.untokenized ? tokenizer.restoreValue(tokenized) : tokenized;
    },
    reveal: async (reply) => (key.untokenized ? service.concealer(owner).revealAll(reply, PERSON_TOKEN) : reply),
    async remember(shown) {
      const issued = tokensIn(JSON.stringify(shown)).filter((token) => tokenizer.restore(token) !== token);
      await Promise.all(
        issued.map((token) =>
          redis.set(placeOf(token), sealer.seal(tokenizer.restore(token), placeOf(token)), 'EX', UNDO_SECONDS),
        ),
      );
    },
    async restore(input) {
      const words = 'text' in input ? input.text : input.code;
      const tokens = tokensIn(words);
      if (tokens.length === 0) return input;
      const stored = await redis.mgetBuffer(tokens.map(placeOf));
      for (const [index, token] of tokens.entries()) {
        const sealed = stored[index];
        const [kind = ''] = nameOf(token).split('_');
        // A vault learns a token by issuing it again. Under its kind's name, even a bare number is recognized.
        if (sealed) tokenizer.tokenizeValue({ [kind]: sealer.open(sealed, placeOf(token)) });
      }
      const [unknown] = tokenizer.unknownTokens(words);
      if (unknown) {
        const reason = `${unknown} stands for no value that this key was shown in the last 7 days. Read the data again.`;
        throw new OpsError(reason, { code: 'token_unknown' });
      }
      return 'text' in input ? { text: tokenizer.restore(words) } : { code: tokenizer.restoreCode(words) };
    },
  };
}
