import type { Locale, Phrase } from '#libs/base';
import type { Answer, Card, ReplyBody } from '#libs/messages';
import { statusOf } from './card-state.ts';
import { cardHeadline } from './wording.ts';

/** The last card has the headline, so that a program's own words never stand for what happened. */
export function cardsReply(cards: Card[], { language }: Locale, result?: Answer): ReplyBody {
  const last = cards.at(-1);
  const headline = last ? cardHeadline(last, language) : '';
  const paragraphs = result && [result.headline, ...(result.paragraphs ?? [])];
  return { status: statusOf(cards), cards, answer: { ...result, headline, paragraphs } };
}

/** For a request that cannot go on after some rounds. */
export function stoppedAfter(cards: Card[], locale: Locale, reason: Phrase): ReplyBody {
  const lead = {
    en: 'The request stopped here, so it may not have done all that it meant to.',
    ko: '요청이 여기서 중단되어, 하려던 작업 중 일부가 남아 있을 수 있습니다.',
  };
  const reply = cardsReply(cards, locale, { headline: `${lead[locale.language]} ${reason[locale.language]}` });
  return { ...reply, status: reply.status === 'answered' ? 'failed' : 'partly_applied' };
}
