// Reads a provider's chat completion. Providers differ in small ways, and this file hides those differences.
import { z } from 'zod';
import { withoutReasoning } from './extract.ts';

/** Providers have many values of `finish_reason` for success, so the failures are listed instead. */
const CUT_OFF = /length|max_\w*tokens|exceed|limit|insufficient|timeout|abort|cancel|error/i;
const FILTERED = /filter|safety|refusal|recitation|prohibited|block|guardrail|sensitive|spii/i;

const Count = z.number().nonnegative().catch(0);
const Part = z.object({ type: z.string(), text: z.string().optional() });

const Choice = z
  .object({
    finish_reason: z.string().nullish(),
    /** Gemini sends no message when it filters the reply, or when thinking used up the token limit. */
    message: z
      .object({
        content: z.json().optional(),
        reasoning: z.unknown().optional(),
        reasoning_content: z.unknown().optional(),
      })
      .nullish(),
  })
  .refine(({ message, finish_reason }) => message || finish_reason);

const ChatCompletion = z.object({
  choices: z.tuple([Choice], Choice),
  usage: z
    .object({
      prompt_tokens: Count,
      completion_tokens: Count,
      total_tokens: Count,
      completion_tokens_details: z.object({ reasoning_tokens: Count }).nullish(),
    })
    .nullish(),
});

export interface ModelReply {
  text: string;
  tokens: number;
  /** The provider's count of the prompt's tokens, or 0 if it gave none. */
  promptTokens: number;
  ending: 'complete' | 'cut_off' | 'filtered';
  /** Whether the model spent tokens on thinking. An empty reply is taken to mean that it did. */
  reasoned: boolean;
}

/** Estimates a text's tokens. The estimate is high for English, and about right for Korean, code and JSON. */
export function estimateTokens(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / 3);
}

/** Returns undefined when the body is not a chat completion. The OpenAI SDK does not check the body itself. */
export function readCompletion(body: unknown, promptEstimate: number): ModelReply | undefined {
  const { data } = ChatCompletion.safeParse(body);
  if (!data) return undefined;
  const [{ message, finish_reason: finish }] = data.choices;
  const { prompt_tokens: prompt = 0, completion_tokens: written = 0, total_tokens: total = 0 } = data.usage ?? {};
  const content = contentText(message?.content);
  const text = withoutReasoning(content);
  // Gemini counts thinking only in the total.
  const hiddenThinking =
    data.usage?.completion_tokens_details?.reasoning_tokens || (prompt > 0 && total > prompt + written);

  function ending(): ModelReply['ending'] {
    if (CUT_OFF.test(finish ?? '')) return 'cut_off';
    return FILTERED.test(finish ?? '') ? 'filtered' : 'complete';
  }

  return {
    text,
    tokens: Math.ceil(Math.max(total, prompt + written)) || promptEstimate + estimateTokens(content),
    promptTokens: prompt,
    ending: ending(),
    reasoned: Boolean(
      hiddenThinking || message?.reasoning || message?.reasoning_content || text !== content.trim() || text === '',
    ),
  };
}

/**
 * Turns a message's content into text. The content is not always a string: some providers send a list of parts, and
 * Workers AI parses a reply that happens to be JSON.
 */
function contentText(content: unknown): string {
  if (typeof content === 'string') return content;
  if (content === null || content === undefined) return '';
  const parts = z.array(Part).safeParse(content).data;
  return parts ? parts.map(({ type, text }) => (type === 'text' ? text : '')).join('') : JSON.stringify(content);
}
