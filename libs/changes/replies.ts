import type { Locale, OpsError, Phrase } from '#libs/base';
import { failure, type Answer, type Card, type ReplyBody, type Request } from '#libs/messages';
import { requestStatus } from './card-state.ts';
import { cardHeadline } from './card-text.ts';

/**
 * Builds the reply to a change. The headline comes from the last card and never from the program's `result`, which
 * could misstate what happened.
 */
export function cardsReply(cards: Card[], { language }: Locale, result?: Answer): ReplyBody {
  const last = cards.at(-1);
  const headline = last ? cardHeadline(last, language) : '';
  const paragraphs = result && [result.headline, ...(result.paragraphs ?? [])];
  return { status: requestStatus(cards), cards, answer: { ...result, headline, paragraphs } };
}

/** Builds the reply to a request that has had some rounds of changes and cannot continue. */
export function stoppedAfter(cards: Card[], locale: Locale, reason: Phrase): ReplyBody {
  const lead = {
    en: 'The request stopped here, so it may not have done all that it meant to.',
    ko: '요청이 여기서 중단되어, 하려던 작업 중 일부가 남아 있을 수 있습니다.',
  };
  const reply = cardsReply(cards, locale, { headline: `${lead[locale.language]} ${reason[locale.language]}` });
  return { ...reply, status: reply.status === 'answered' ? 'failed' : 'partly_applied' };
}

/** Turns an error into the reply to a change. If earlier rounds have `cards`, the reply still shows what they did. */
export function failureAfter(cards: Card[], error: OpsError, request: Request): ReplyBody {
  return cards.length > 0 ? stoppedAfter(cards, request, error.phrase) : failure(error, request);
}
