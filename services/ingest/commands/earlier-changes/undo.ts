// Works out which earlier change "undo", "unblock 192.0.2.1" or "언더어택 꺼줘" means. The undo then gets a card, and
// needs approval like any other change.
import { requestText, textReply } from '#libs/messages';
import type { ChangeKind } from '#libs/sources/kit';
import { saysAll, saysNothing, slots, type Description, type Slot } from '#libs/understanding';
import { stepName, stepsInEffect, type StandingStep } from '../../results/standing.ts';
import { command, type Command, type CommandResult } from '../command.ts';
import { askWhich, isNear, meantSteps, readScene, revisitOrAsk, type Scene } from './choose.ts';
import { AFTER, BEFORE, described, describingSlots, type ChangeWords, type DescribingValues } from './words.ts';

const UNDO = { to: 'undo' } as const;

const NONE = {
  en: 'This conversation has no applied change to undo. To undo another, use Undo on its card. "approval history" lists the changes of the last 7 days.',
  ko: '이 대화에는 되돌릴 변경이 없습니다. 다른 변경은 그 카드의 되돌리기를 이용하세요. 최근 7일의 변경은 "승인 이력"으로 볼 수 있습니다.',
};
const OWN = {
  en: 'This conversation has no applied change to undo. These are your latest, from elsewhere:',
  ko: '이 대화에는 되돌릴 변경이 없습니다. 다른 대화에서 요청하신 최근 변경은 다음과 같습니다:',
};
const NOT_EXACTLY = {
  en: 'I cannot tell that you mean a change that opsgate made. If it is one of these, choose it:',
  ko: 'opsgate가 한 변경을 말씀하시는지 분명하지 않습니다. 아래에 있다면 골라 주세요:',
};
const WAITING = {
  en: 'The last change of this conversation still waits for a decision, so there is nothing to undo. Reject its card instead.',
  ko: '이 대화의 마지막 변경은 아직 승인 대기 중이라 되돌릴 것이 없습니다. 카드에서 거절해 주세요.',
};
const ELSEWHERE = {
  en: 'Nothing was changed. "what is active?" lists what opsgate has in force for a time. One with no time limit can be undone from its card for 7 days, and a rule that was made elsewhere has to be changed there.',
  ko: '아무것도 변경하지 않았습니다. 시간 제한이 있는 조치는 "적용 중인 조치"로 볼 수 있습니다. 시간 제한이 없는 조치는 7일 동안 그 카드에서 되돌릴 수 있고, 다른 곳에서 만든 규칙은 그곳에서 변경해야 합니다.',
};

/**
 * The verb decides which steps can be meant. `reverse` takes back any step, an edit too. `lift` and `remove` take away
 * what is in force or was created, but `remove` often means something else. `turnOff` ends what is in force for a time,
 * and so does `off`, which has no verb.
 */
type Verb = 'reverse' | 'lift' | 'remove' | 'turnOff' | 'off';

/** The first half of an English verb whose object stands inside it, as in "roll that back". */
const firstHalf = (shape: RegExp): Slot<true> => ({ shape, read: () => true });

const VERB_SLOTS = {
  reverses: slots.flag({
    en: 'undo, revert, roll back, cancel, scratch',
    ko: '되돌려, 되돌리 (기|자), (원래대로|이전으로) (되돌려|돌려|), 롤백, 원복, 원상 복구, 언두, (실행|) 취소 (취소|)',
  }),
  rolls: firstHalf(/roll|take|put|change/),
  lifts: slots.flag({ en: 'lift, end', ko: '해제, 풀어 (도 (돼|됩니다|)|), 풀 (기|자), 종료, 끝내' }),
  unblocks: slots.flag({ en: 'unblock, unban, stop (blocking|challenging)', ko: '언블록, 언블락, 언밴' }),
  lets: firstHalf(/let(?! (?:me|us) know)|allow/),
  removes: slots.flag({
    en: 'remove, delete, drop (the|that|this), take down, get rid of',
    ko: '삭제, 제거, 지워, 없애',
  }),
  turnsOff: slots.flag({
    en: '(turn|switch) off, disable, deactivate, stop, exit, kill',
    ko: '꺼, 끄 (기|자), 오프, 내려, 중지, 비활성화',
  }),
  turns: firstHalf(/turn|switch|take/),
};
type Values = DescribingValues & Record<keyof typeof VERB_SLOTS, true>;

interface Reading extends Description<ChangeKind> {
  verb: Verb;
}

function verbOf({ reverses, rolls, lifts, unblocks, lets, removes, turnsOff, turns }: Partial<Values>): Verb {
  if (reverses ?? rolls) return 'reverse';
  if (lifts ?? unblocks ?? lets) return 'lift';
  if (removes) return 'remove';
  return (turnsOff ?? turns) ? 'turnOff' : 'off';
}

const isSwitch = (verb: Verb): boolean => verb === 'turnOff' || verb === 'off';

export function undoCommand({ read, namesTimed }: ChangeWords): Command<Values> {
  function readUndo(values: Partial<Values>): Reading {
    const { unblocks, lets } = values;
    const verb = verbOf(values);
    const description = read(described(values));
    // What is lifted from an address is a block: "192.0.2.1 풀어줘".
    const { kinds, values: named } = description.main;
    const isOfVisitor =
      verb === 'lift' && kinds.length === 0 && named.some(({ shape }) => shape === 'ip' || shape === 'asn');
    return { verb, ...(unblocks || lets || isOfVisitor ? read(described(values), 'block') : description) };
  }

  /** Whether the words alone show that this is an undo, whatever has been changed. */
  function isUndo(reading: Reading): boolean {
    const { verb, main, isQualified } = reading;
    if (verb === 'reverse' && isBare(reading)) return true;
    if (!namesTimed(reading)) return false;
    if (!isSwitch(verb) && noneToLift(reading)) return true;
    // "Under Attack is off" gives no order, so a bare "off" allows hardly any other word.
    return !isQualified && (verb === 'off' ? /^(?:the|on|for|mode|[ ,:])*$/.test(main.rest) : saysNothing(main.rest));
  }

  const verbs = '({reverses}|{unblocks}|{lifts}|{turnsOff}|{removes})';
  return command<Values>({
    name: 'undo',
    intent: 'write',
    isTentative: (values) => !isUndo(readUndo(values)),
    says: {
      en: `${BEFORE} (${verbs}|{turns} {change} ((back|) off|out of)|{rolls} {change} back|
        {lets} {change} (back in|(in|through|) again)|{change} off) ({tail}|)`,
      ko: `({head}|) ${verbs} ${AFTER}`,
    },
    slots: { ...describingSlots, ...VERB_SLOTS },
    example: { en: 'undo', ko: '되돌려줘' },
    async run(context, request, values, history) {
      const reading = readUndo(values);
      const { verb, main } = reading;
      const isSure = isUndo(reading);
      const isQuestion = verb === 'off' && requestText(request).trimEnd().endsWith('?');
      if (isQuestion || (isSwitch(verb) && !isSure)) return undefined;

      const scene = await readScene(context, request, history);
      if (verb === 'reverse' && isBare(reading)) return undoLast(scene, reading);
      const eligible = scene.standing.filter((step) => mayMean(reading, step));
      const { sure, nearest } = meantSteps(scene, reading, eligible);
      if (sure.length > 0) return revisitOrAsk(scene, UNDO, sure);

      // A host's name alone may mean a change that someone else made there.
      const isNarrow = main.kinds.length > 0 || main.values.some(({ shape }) => shape !== 'host');
      if (nearest.length > 0 && (isSure || (verb !== 'remove' && isNarrow)))
        return askWhich(scene, UNDO, nearest, NOT_EXACTLY);
      const none = isSure && !isSwitch(verb) && noneToLift(reading);
      if (!none) return undefined;
      if (isWaiting(scene)) return textReply('clarify', WAITING, request);
      const { language } = request;
      return { status: 'refused', answer: { headline: none[language], paragraphs: [ELSEWHERE[language]] } };
    },
  });
}

function mayMean({ verb, main, aside }: Reading, { endsAt, before, zone }: StandingStep): boolean {
  if (verb === 'reverse' || (endsAt && verb !== 'remove')) return true;
  if (!endsAt && (isSwitch(verb) || before !== null)) return false;
  // "Remove example.com" may mean the zone itself, and "remove it" anything.
  return (
    main.kinds.length + aside.kinds.length > 0 ||
    main.values.some(({ value }) => value !== zone) ||
    !saysNothing(main.rest)
  );
}

const noneToLift = ({ main, aside }: Description<ChangeKind>): ChangeKind['ifNone'] =>
  (main.kinds.length > 0 ? main : aside).kinds.find(({ ifNone }) => ifNone)?.ifNone;

/** Whether the words name no change: "undo", "revert my last change", "방금 거 롤백". */
function isBare({ main, aside }: Description<ChangeKind>): boolean {
  return [main, aside].every(({ values, kinds }) => values.length + kinds.length === 0) && saysNothing(main.rest);
}

const isWaiting = (scene: Scene): boolean => scene.changes.find(isNear(scene))?.status === 'awaiting_approval';

/** Undoes this conversation's last change. If that is not what the asker may mean, it asks and never guesses. */
function undoLast(scene: Scene, { main, aside, isQualified }: Description<ChangeKind>): CommandResult {
  const { request, changes, standing } = scene;
  const last = changes.find(isNear(scene));
  if (isWaiting(scene)) return textReply('clarify', WAITING, request);
  const near = standing.filter(isNear(scene));
  if (near.length === 0) {
    const own = standing.filter((step) => step.request.asker.id === request.asker.id);
    return own.length > 0 ? askWhich(scene, UNDO, own, OWN) : textReply('clarify', NONE, request);
  }
  // A step that was planned again stands under the request that first planned it.
  const ofLast = new Set(last && stepsInEffect(last).map(({ step }) => stepName(step)));
  const isLast = ({ request: { id }, step }: StandingStep): boolean =>
    id === last?.request.id || ofLast.has(stepName(step));
  // "Undo everything", or a reason, may mean an earlier change too.
  const mayMeanOthers = saysAll(main.rest) || !saysNothing(aside.rest);
  const isClear = !isQualified && (mayMeanOthers ? near.every(isLast) : near.some(isLast));
  return last && isClear ? { revisit: { id: last.request.id, ...UNDO } } : askWhich(scene, UNDO, near);
}
