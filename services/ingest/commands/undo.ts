// Works out which earlier change "undo" or "remove that" refers to. The undo then gets a card, and needs approval like
// any other change.
import type { Phrase } from '#libs/base';
import { textReply, type CardStep, type Reply, type Request, type Turn } from '#libs/messages';
import { isInChannel, isPrivate } from '../replies/private-replies.ts';
import type { Command, CommandContext } from './command.ts';

const MAX_LISTED = 5;

const ASK = '(?:(?:ok|okay|oops|no|wait|actually),? )?(?:(?:can|could|would) you (?:please )?)?';
const THAT =
  '(?:it|that|this|what you (?:just )?did|(?:the|that|this|my|your) (?:last |latest |previous )?(?:change|one|request)|last(?: change)?)';
const KOREAN_THAT =
  '(?:(?:아까|방금|직전|마지막|이전|그|이|위) ?(?:전에? ?)?(?:그 ?)?(?:(?:적용|추가|변경|생성|수정)?(?:한|했던)|바꾼|만든)? ?(?:거|것|걸|건|변경|작업|요청)?|변경)[을를은는]? ?(?:좀 |다시 )?';
const KOREAN_UNDO =
  '(?:되돌려|되돌리기|(?:원래대로|이전으로) ?(?:되?돌려)?|롤백|원복|언두|실행 ?취소|undo|rollback)(?: ?[놔해])?';
const KOREAN_ASK = ' ?(?:줘요?|주세요|줄래요?|부탁(?:해요?|드립니다)?)?';

/** "Undo" can take back an edit as well as a creation. "Remove" can only take back a creation. */
const REVERSE = { en: 'undo|revert|roll ?back', ko: '되돌|롤백|원복' };
const REMOVE = {
  en: `${REVERSE.en}|remove|delete|drop|lift`,
  ko: `${REVERSE.ko}|해제|풀어|삭제|제거|지워|없애`,
};
const REVERSAL = new RegExp(`\\b(?:${REVERSE.en})\\b|${REVERSE.ko}`, 'i');
/** The words of an instruction that say nothing about which change is meant. */
const FILLER = new RegExp(
  [
    `(?<!\\S)(?:${REMOVE.en}|you|we|i|the|that|this|on|for|of|from|in|just|again|earlier|added|made|created|new|ip|address|dns|change)(?!\\S)`,
    `(?:${REMOVE.ko})\\S*|방금|아까|(?:추가|생성)한|만든|아이피|변경|좀|주세요|줘`,
    "(?:에서|[을를의에])(?!\\S)|(?<!\\S)[그거한](?!\\S)|['`]",
  ].join('|'),
  'gi',
);
/** Maps the words that people use to the word that a card uses for the same thing. */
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

/** The first command is a bare "undo". The second names the change, as in "remove the block on 192.0.2.1". */
export const undoCommands: Command[] = [
  {
    phrases: [
      new RegExp(`^${ASK}(?:(?:undo|revert|roll ?back)(?: ${THAT})?|(?:roll|take|put|change) ${THAT} back)$`, 'i'),
      new RegExp(`^(?:${KOREAN_THAT})?${KOREAN_UNDO}${KOREAN_ASK}$`, 'i'),
      new RegExp(`^${KOREAN_THAT}취소해?${KOREAN_ASK}$`),
    ],
    async run(context, request, _groups, history) {
      const changes = (await changesSeenBy(context, request, history)).filter(inConversationOf(request));
      const [last] = changes;
      const inEffect = changes.filter((change) => stepsInEffect(change).length > 0);
      if (last && last === inEffect[0]) return { undo: last.request.id };
      if (last?.status === 'awaiting_approval') return textReply('clarify', WAITING, request);
      return textReply('clarify', inEffect.length > 0 ? whichChange(inEffect) : NONE, request);
    },
  },
  {
    phrases: [
      new RegExp(`^${ASK}(?<instruction>(?:${REMOVE.en}|unblock|unban) .+)$`, 'i'),
      new RegExp(`^(?<instruction>.+(?:${REMOVE.ko})[려해]?)${KOREAN_ASK}$`),
    ],
    async run(context, request, { instruction = '' }, history) {
      const words = wordsIn(
        SYNONYMS.reduce((text, [said, word]) => text.replace(said, word), instruction).replace(FILLER, ' '),
      );
      const isMeant = (step: CardStep): boolean =>
        (step.before === null || REVERSAL.test(instruction)) && describes(words, step);
      const meant = (await changesSeenBy(context, request, history)).filter((change) =>
        stepsInEffect(change).some(isMeant),
      );
      // Unless a host or an address is named, "the block" can only mean a change made in this conversation.
      const near = meant.filter(inConversationOf(request));
      const choices = near.length > 0 || !words.some((word) => /[.:-]/.test(word)) ? near : meant;
      const [only, ...others] = choices;
      if (!only) return undefined;
      const isWhole = others.length === 0 && stepsInEffect(only).every(isMeant);
      return isWhole ? { undo: only.request.id } : textReply('clarify', whichChange(choices), request);
    },
  },
];

/**
 * Returns the changes that the asker may see, together with this conversation's changes, newest first. When the asker
 * is in a channel, changes that were not requested in a channel are left out.
 */
async function changesSeenBy(
  { changeIndex, results }: Pick<CommandContext, 'changeIndex' | 'results'>,
  request: Request,
  history: Turn[],
): Promise<Reply[]> {
  const [past, turns] = await Promise.all([
    changeIndex.list('past', request.asker),
    Promise.all(history.map(({ id }) => results.read(id))),
  ]);
  const shared = isInChannel(request) ? past.filter((reply) => isInChannel(reply.request)) : past;
  const changes = [...shared, ...turns].flatMap((reply) => (reply?.cards?.[0]?.kind === 'change' ? [reply] : []));
  const distinct = new Map(changes.map((reply) => [reply.request.id, reply]));
  return [...distinct.values()].sort((a, b) => b.request.asOf.localeCompare(a.request.asOf));
}

function inConversationOf({ conversation }: Request): (change: Reply) => boolean {
  return ({ request }) => request.conversation === conversation;
}

function stepsInEffect({ cards = [] }: Reply): CardStep[] {
  return cards.flatMap(({ steps }) => steps).filter(({ state }) => state === 'applied' || state === 'unknown');
}

/**
 * Whether every one of these words is on the step's card. The zone's name alone is not enough: "remove example.com"
 * could mean the zone itself.
 */
function describes(words: string[], { title, zone, after }: CardStep): boolean {
  const shown = new Set(wordsIn(`${title.en} ${title.ko} ${JSON.stringify(after)}`));
  return words.some((word) => word !== zone) && words.every((word) => word === zone || shown.has(word));
}

function wordsIn(text: string): string[] {
  return text.toLowerCase().match(/[가-힣]+|[^\s가-힣",(){}[\]\\]+/g) ?? [];
}

function whichChange(changes: Reply[]): Phrase {
  const list = (language: keyof Phrase): string[] =>
    changes.slice(0, MAX_LISTED).map((change) => {
      const [first, ...more] = stepsInEffect(change);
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
