import type { Phrase } from '#libs/base';
import { textReply, type CardStep, type Reply, type Request, type Turn } from '#libs/messages';
import { isInChannel, isPrivate } from '../privacy.ts';
import type { Command, Records } from './command.ts';

const MAX_LISTED = 5;

const ASK = '(?:(?:ok|okay|oops|no|wait|actually),? )?(?:(?:can|could|would) you (?:please )?)?';
const THAT =
  '(?:it|that|this|what you (?:just )?did|(?:the|that|this|my|your) (?:last |latest |previous )?(?:change|one|request)|last(?: change)?)';
const KOREAN_THAT =
  '(?:(?:아까|방금|직전|마지막|이전|그|이|위) ?(?:전에? ?)?(?:그 ?)?(?:(?:적용|추가|변경|생성|수정)?(?:한|했던)|바꾼|만든)? ?(?:거|것|걸|건|변경|작업|요청)?|변경)[을를은는]? ?(?:좀 |다시 )?';
const KOREAN_UNDO =
  '(?:되돌려|되돌리기|(?:원래대로|이전으로) ?(?:되?돌려)?|롤백|원복|언두|실행 ?취소|undo|rollback)(?: ?[놔해])?';
const KOREAN_ASK = ' ?(?:줘요?|주세요|줄래요?|부탁(?:해요?|드립니다)?)?';

/** Unlike a removal, these take back an edit as well as something new. */
const REVERSE = { en: 'undo|revert|roll ?back', ko: '되돌|롤백|원복' };
const REMOVE = {
  en: `${REVERSE.en}|remove|delete|drop|lift`,
  ko: `${REVERSE.ko}|해제|풀어|삭제|제거|지워|없애`,
};
const REVERSAL = new RegExp(`\\b(?:${REVERSE.en})\\b|${REVERSE.ko}`, 'i');
/** The words of a removal that say nothing of what is to go. */
const GLUE = new RegExp(
  [
    `(?<!\\S)(?:${REMOVE.en}|you|we|i|the|that|this|on|for|of|from|in|just|again|earlier|added|made|created|new|ip|address|dns|change)(?!\\S)`,
    `(?:${REMOVE.ko})\\S*|방금|아까|(?:추가|생성)한|만든|아이피|변경|좀|주세요|줘`,
    "(?:에서|[을를의에])(?!\\S)|(?<!\\S)[그거한](?!\\S)|['`]",
  ].join('|'),
  'gi',
);
/** People's words for a kind of thing, as a card has it. */
const SYNONYMS: [RegExp, string][] = [
  [/\bun(?:block|ban)\b|\bban\b|차단/gi, ' block '],
  [/룰|규칙/g, ' rule '],
];

const NONE = {
  en: 'This conversation has no applied change to undo. To undo another, use Undo on its card. "approval history" lists the changes of the last 7 days.',
  ko: '이 대화에는 되돌릴 변경이 없습니다. 다른 변경은 그 카드의 되돌리기를 이용하세요. 최근 7일의 변경은 "승인 이력"으로 볼 수 있습니다.',
};
const WAITING = {
  en: 'The last change of this conversation still waits for a decision, so there is nothing to undo. Reject its card instead.',
  ko: '이 대화의 마지막 변경은 아직 승인 대기 중이라 되돌릴 것이 없습니다. 카드에서 거절해 주세요.',
};

/** Each leads to the card of an undo, which a person must approve as any other. */
export const undoCommands: Command[] = [
  {
    phrases: [
      new RegExp(`^${ASK}(?:(?:undo|revert|roll ?back)(?: ${THAT})?|(?:roll|take|put|change) ${THAT} back)$`, 'i'),
      new RegExp(`^(?:${KOREAN_THAT})?${KOREAN_UNDO}${KOREAN_ASK}$`, 'i'),
      new RegExp(`^${KOREAN_THAT}취소해?${KOREAN_ASK}$`),
    ],
    async obey(records, request, _words, history) {
      const changes = (await changesSeenBy(records, request, history)).filter(isIn(request));
      const [last] = changes;
      const standing = changes.filter((change) => standingSteps(change).length > 0);
      if (last && last === standing[0]) return { undo: last.request.id };
      if (last?.status === 'awaiting_approval') return textReply('clarify', WAITING, request);
      return textReply('clarify', standing.length > 0 ? whichOf(standing) : NONE, request);
    },
  },
  {
    phrases: [
      new RegExp(`^${ASK}(?<order>(?:${REMOVE.en}|unblock|unban) .+)$`, 'i'),
      new RegExp(`^(?<order>.+(?:${REMOVE.ko})[려해]?)${KOREAN_ASK}$`),
    ],
    async obey(records, request, { order = '' }, history) {
      const words = wordsIn(
        SYNONYMS.reduce((text, [said, word]) => text.replace(said, word), order).replace(GLUE, ' '),
      );
      const isMeant = (step: CardStep): boolean =>
        (step.before === null || REVERSAL.test(order)) && describes(words, step);
      const meant = (await changesSeenBy(records, request, history)).filter((change) =>
        standingSteps(change).some(isMeant),
      );
      // Without a name, "the block" is one of this conversation.
      const near = meant.filter(isIn(request));
      const choices = near.length > 0 || !words.some((word) => /[.:-]/.test(word)) ? near : meant;
      const [only, ...others] = choices;
      if (!only) return undefined;
      const isWhole = others.length === 0 && standingSteps(only).every(isMeant);
      return isWhole ? { undo: only.request.id } : textReply('clarify', whichOf(choices), request);
    },
  },
];

/**
 * The requests for a change that the asker may see, and those of the conversation, newest first. A channel is not told of
 * what was asked in private.
 */
async function changesSeenBy(
  { ledger, results }: Records,
  { asker, origin }: Request,
  history: Turn[],
): Promise<Reply[]> {
  const [past, turns] = await Promise.all([
    ledger.list('past', asker),
    Promise.all(history.map(({ id }) => results.read(id))),
  ]);
  const shared = isInChannel(origin) ? past.filter((reply) => isInChannel(reply.request.origin)) : past;
  const changes = [...shared, ...turns].flatMap((reply) => (reply?.cards?.[0]?.kind === 'change' ? [reply] : []));
  const distinct = new Map(changes.map((reply) => [reply.request.id, reply]));
  return [...distinct.values()].sort((a, b) => b.request.asOf.localeCompare(a.request.asOf));
}

function isIn({ conversation }: Request): (change: Reply) => boolean {
  return ({ request }) => request.conversation === conversation;
}

function standingSteps({ cards = [] }: Reply): CardStep[] {
  return cards.flatMap(({ steps }) => steps).filter(({ state }) => state === 'applied' || state === 'unknown');
}

/** Whether the card of a step has every one of these words. Its zone alone could as well mean the zone itself. */
function describes(words: string[], { title, zone, after }: CardStep): boolean {
  const shown = new Set(wordsIn(`${title.en} ${title.ko} ${JSON.stringify(after)}`));
  return words.some((word) => word !== zone) && words.every((word) => word === zone || shown.has(word));
}

function wordsIn(text: string): string[] {
  return text.toLowerCase().match(/[가-힣]+|[^\s가-힣",(){}[\]\\]+/g) ?? [];
}

function whichOf(changes: Reply[]): Phrase {
  const list = (language: keyof Phrase): string[] =>
    changes.slice(0, MAX_LISTED).map((change) => {
      const [first, ...more] = standingSteps(change);
      const title = `${first?.title[language]}${more.length > 0 ? ` (+${more.length})` : ''}`;
      return `• ${isPrivate(change) ? '…' : title} (${change.request.id})`;
    });
  return {
    en: [
      'I am not sure which change to undo, and an undo takes back all of a request. Use Undo on the card of the one that you mean:',
      ...list('en'),
    ].join('\n'),
    ko: [
      '어느 변경을 되돌릴지 분명하지 않습니다. 되돌리기는 한 요청의 변경 전체에 적용됩니다. 되돌릴 변경의 카드에서 되돌리기를 이용해 주세요:',
      ...list('ko'),
    ].join('\n'),
  };
}
