// Works out which earlier change "undo" or "remove that" refers to. The undo then gets a card, and needs approval like
// any other change.
import type { Phrase } from '#libs/base';
import { textReply, type CardStep, type Reply, type Request, type Turn } from '#libs/messages';
import { slots } from '#libs/understanding';
import { isInChannel, isPrivate } from '../replies/private-replies.ts';
import { command, type Command, type CommandContext } from './command.ts';

const MAX_LISTED = 5;

const OOPS = '(oops|no|wait|actually|) ((can|could|would) you|) (please|)';
const THAT = {
  en: `(it|that|this|what you (just|) did|last (change|)|
    (the|that|this|my|your) (last|latest|previous|) (change|one|request))`,
  ko: `((아까|방금|직전|마지막|이전|그|이|위) (전|전에|) (그|) ((적용|추가|변경|생성|수정|) (한|했던)|바꾼|만든|)
    (거|것|걸|건|변경|작업|요청|)|변경) (은|는|) (다시|)`,
};

/** The words of a description that say nothing about which change is meant. */
const FILLER = `you we i the that this on for of from in just again earlier added made created new ip address dns change
  방금 아까 추가한 생성한 만든 아이피 변경 좀 그 거 한`.split(/\s+/);
/** Maps the words that people use to the word that a card uses for the same thing. */
const SYNONYMS = new Map(Object.entries({ ban: 'block', 차단: 'block', 룰: 'rule', 규칙: 'rule' }));
/** Korean is often written without spaces, so these words are found inside others too. */
const JOINED = /방금|아까|추가한|생성한|만든|아이피|변경|차단|룰|규칙/g;
const PARTICLE = /(?:에서|[을를의에])$/;

const NONE = {
  en: 'This conversation has no applied change to undo. To undo another, use Undo on its card. "approval history" lists the changes of the last 7 days.',
  ko: '이 대화에는 되돌릴 변경이 없습니다. 다른 변경은 그 카드의 되돌리기를 이용하세요. 최근 7일의 변경은 "승인 이력"으로 볼 수 있습니다.',
};
const WAITING = {
  en: 'The last change of this conversation still waits for a decision, so there is nothing to undo. Reject its card instead.',
  ko: '이 대화의 마지막 변경은 아직 승인 대기 중이라 되돌릴 것이 없습니다. 카드에서 거절해 주세요.',
};

export const undoCommands: Command[] = [
  {
    name: 'undo',
    intent: 'write',
    says: {
      en: `${OOPS} (undo|revert|roll back) (${THAT.en}|), ${OOPS} (roll|take|put|change) ${THAT.en} back`,
      ko: `(${THAT.ko}|) (되돌려|되돌리기|(원래대로|이전으로) (되돌려|돌려|)|롤백|원복|언두|실행 취소|undo|rollback) (놔|해|),
        ${THAT.ko} 취소 (해|)`,
    },
    example: { en: 'undo', ko: '되돌려줘' },
    async run(context, request, _values, history) {
      const changes = (await changesSeenBy(context, request, history)).filter(inConversationOf(request));
      const [last] = changes;
      const inEffect = changes.filter((change) => stepsInEffect(change).length > 0);
      if (last && last === inEffect[0]) return { undo: last.request.id };
      if (last?.status === 'awaiting_approval') return textReply('clarify', WAITING, request);
      return textReply('clarify', inEffect.length > 0 ? whichChange(inEffect) : NONE, request);
    },
  },
  command({
    name: 'undo.described',
    intent: 'write',
    isTentative: true,
    says: {
      en: `${OOPS} ({reverses}|{unblocks}|remove|delete|drop|lift) {change}`,
      ko: '{change} ({reverses}|해제|풀어|삭제|제거|지워|없애) (해|)',
    },
    slots: {
      change: slots.description,
      reverses: slots.flag({ en: 'undo, revert, roll back', ko: '되돌려, 롤백, 원복' }),
      unblocks: slots.flag({ en: 'unblock, unban', ko: '언블록' }),
    },
    example: { en: 'remove the block on 192.0.2.1', ko: '192.0.2.1 차단 해제해줘' },
    async run(context, request, { change = '', reverses = false, unblocks }, history) {
      const words = [...tellingWords(change), ...(unblocks ? ['block'] : [])];
      // "Undo" can take back an edit as well as a creation. "Remove" can only take back a creation.
      const isMeant = (step: CardStep): boolean => (step.before === null || reverses) && describes(words, step);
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
  }),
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

/** Returns the words of a description that tell one change from another, as a card would put them. */
function tellingWords(description: string): string[] {
  return wordsIn(description.replace(JOINED, ' $& ').replaceAll(/['`]/g, ' '))
    .map((word) => word.replace(PARTICLE, ''))
    .filter((word) => word !== '' && !FILLER.includes(word))
    .map((word) => SYNONYMS.get(word) ?? word);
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
