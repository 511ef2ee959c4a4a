import { formatMoment } from '#libs/base';
import { asCall, isGranted, requestText, type Classified, type Scope, type Turn } from '#libs/messages';
import type { ChatMessage } from '#libs/model';
import { catalogs } from '#libs/sources';

const MAX_TURNS = 3;
const MAX_TURN_CHARS = 500;
const MAX_CODE_CHARS = 1_500;

/**
 * The sources that anyone can write to. A program that was written after reading such a source could carry a stranger's
 * words into the next question's prompt.
 */
const UNTRUSTED_SOURCES = new Set(catalogs.flatMap(({ name, writtenByAnyone }) => (writtenByAnyone ? name : [])));

/**
 * Builds the first user message for the model. Personal data becomes tokens before text is cut, since half of a private
 * value would not be recognized.
 */
export function questionMessage(
  { request, history, context }: Classified,
  defaults: Scope,
  tokenize: (text: string) => string,
): ChatMessage {
  const turns = history.slice(-MAX_TURNS);
  const earlier = (turn: Turn): string => {
    const how = asCall(turn) ?? turn.code;
    const asked = `Earlier question: ${tokenize(turn.text).slice(0, MAX_TURN_CHARS)}`;
    const shown =
      how !== undefined &&
      turn === turns.at(-1) &&
      how.length <= MAX_CODE_CHARS &&
      turn.sources.every((source) => isGranted(request.asker, source) && !UNTRUSTED_SOURCES.has(source));
    return shown ? `${asked}\nIts program: ${how}` : asked;
  };
  const lines = [
    `Now: ${formatMoment(request)}`,
    ...Object.entries(defaults).map(([parameter, value]) => `Default ${parameter}: ${value}`),
    // The context is written as JSON with `<` escaped, so that it cannot close the <context> tag.
    context && `<context>${JSON.stringify(tokenize(context)).replaceAll('<', '\\u003c')}</context>`,
    ...turns.map(earlier),
    `Question (answer in ${{ en: 'English', ko: 'Korean' }[request.language]}): ${requestText(request)}`,
  ];
  return { role: 'user', content: lines.filter(Boolean).join('\n') };
}
