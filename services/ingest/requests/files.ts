// Keeps a file apart from the words that it came with. Only the words become the request, so the file is in no prompt,
// turn, reply or audit event. It travels beside the request, and only to the recipe that reads it.
import { detectLanguage, OpsError, refusal, type Language } from '#libs/base';
import { ONLY_READS } from '#libs/changes';
import {
  failure,
  fileTooLarge,
  MAX_FILE_BYTES,
  requestText,
  textReply,
  type RecipeCall,
  type ReplyBody,
  type Request,
} from '#libs/messages';
import { catalogs } from '#libs/sources';
import type { Paste } from '#libs/sources/kit';
import { createCommandMatcher } from '#libs/understanding';
import type { Input } from './input.ts';

const HOOKS = catalogs.flatMap(({ conversation }) => conversation?.files ?? []);
const matchOrder = createCommandMatcher(HOOKS.map(({ order }) => ({ ...order, intent: 'write' })));

/** Stands where a paste was, in a message that has no other words. */
const PASTED = '[…]';

const TWO_FILES = refusal('two_files', {
  en: 'That has both a file and pasted records. Send one at a time.',
  ko: '파일과 붙여 넣은 레코드가 함께 왔습니다. 하나씩 보내 주세요.',
});

/** A file's text, or a function that fetches it. The function is called only for a message that asks for its use. */
export type SentFile = string | (() => Promise<string>);

interface Message {
  input: Input;
  file?: SentFile | undefined;
  context?: string | undefined;
  language?: Language | undefined;
}

export function findPaste(text: string): Paste | undefined {
  return HOOKS.map((hooks) => hooks.findPaste(text)).find(Boolean);
}

/** Returns the change that these words ask for, if they come with a file. */
export function fileOrder(words: string): RecipeCall | undefined {
  const match = matchOrder(words);
  return match && { name: match.command.name, params: match.values };
}

/** Moves a paste from a message's text to its `file`, and drops one from the message that began the thread. */
export function withPasteApart<Given extends Message>(message: Given): Given {
  const { input, file } = message;
  const context = message.context && (findPaste(message.context)?.words ?? message.context);
  const paste = 'text' in input ? findPaste(input.text) : undefined;
  if (!paste) return { ...message, context };
  const pasted = file === undefined ? paste.text : (): Promise<string> => Promise.reject(TWO_FILES);
  const language = message.language ?? (paste.words ? undefined : detectLanguage(paste.text));
  return { ...message, context, language, input: { text: paste.words || PASTED }, file: pasted };
}

/** Returns the change that a request with a file asks for, or else the reply that says why there is none. */
export async function runFileOrder(
  request: Request,
  sent: SentFile,
): Promise<ReplyBody | { change: RecipeCall; file: string }> {
  const change = fileOrder(requestText(request));
  if (!change) return textReply('clarify', HOOKS[0]?.unasked ?? ONLY_READS, request);
  if (request.readOnly) return textReply('refused', ONLY_READS, request);
  try {
    const file = typeof sent === 'string' ? sent : await sent();
    return Buffer.byteLength(file) > MAX_FILE_BYTES ? failure(fileTooLarge(), request) : { change, file };
  } catch (error) {
    if (error instanceof OpsError) return failure(error, request);
    throw error;
  }
}
