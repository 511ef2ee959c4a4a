// "Extend the block by 2h", "1시간 연장해줘": finds the active change that is meant. The extension gets a card of its own.
import { findTimePhrases } from '#libs/forms';
import { textReply, TimeLimit } from '#libs/messages';
import type { ChangeKind } from '#libs/sources/kit';
import { saysNothing, slots, type Description } from '#libs/understanding';
import { command, type Command } from '../command.ts';
import { askWhich, meantSteps, readScene, revisitOrAsk } from './choose.ts';
import { AFTER, BEFORE, described, describingSlots, type ChangeWords, type DescribingValues } from './words.ts';

const MORE = /\b(?:another|more|longer|extra)\b|만? ?더요?(?![가-힣])|추가로/gi;
const LENGTH_AND_MORE =
  /\banother\b|\b(?:more|extra) (?:h|min|day)|(?:hour|hr|min|minute|day|\d[hmd])s? (?:more|longer)\b|[분간일루]만? ?더/i;
const AROUND_LENGTH = /\b(?:by|up|going|in place|a (?:bit|little))(?![\w.-])|만큼/gi;
/** "Extend it to 2 hours" may mean in all, or from now. */
const TOTAL = /\bto \s*(?:\d+ ?[a-z]|an? )|\b(?:until|till|total)\b|까지|총|(?:시간|분|일)으?로/i;

const NONE = {
  en: 'No such change is active, so there is nothing to extend. Ask for the change again, or say "what is active?".',
  ko: '적용 중인 조치 중에 해당하는 것이 없어 연장할 수 없습니다. 변경을 새로 요청하거나 "적용 중인 조치"로 확인해 주세요.',
};
const HOW_LONG = {
  en: 'Say how much time to add, from 1 minute to 7 days, as in "extend it by 2 hours".',
  ko: '얼마나 더 연장할지 1분에서 7일 사이로 적어 주세요. 예: "2시간 연장해줘".',
};

type Values = DescribingValues & Record<'more' | 'length', string> & { extends: true; adds: true };

interface Reading {
  description: Description<ChangeKind>;
  /** Absent if no length is given. */
  byMs: number | 'unclear' | undefined;
  /** Whether the words ask for more time, as "keep it on for an hour" does not. */
  asksForMore: boolean;
}

export function extendCommand({ read, namesTimed }: ChangeWords): Command<Values> {
  function readExtension(values: Partial<Values>): Reading {
    const { more = '', length: trailing = '' } = values;
    const change = `${described(values).change}${more} ${trailing}`.trim();
    // "Another hour" has no number.
    const text = change
      .replace(/\banother (?=hour|day)/i, '1 ')
      .replace(MORE, ' ')
      .replace(AROUND_LENGTH, ' ');
    const [time, ...otherTimes] = findTimePhrases(text);
    const rest = time ? `${text.slice(0, time.start)} ${text.slice(time.end)}` : text;
    const isLength = time?.kind === 'length' && otherTimes.length === 0 && !TOTAL.test(text);
    const length = isLength ? TimeLimit.safeParse(time.seconds * 1_000).data : undefined;
    // "Add 2 hours to the block" extends one, and "add a block for 2 hours" makes one.
    const isAdded = LENGTH_AND_MORE.test(change) || (values.adds && (time?.start === 0 || /[가-힣]/.test(change)));
    return {
      description: read({ ...values, change: rest }),
      byMs: time || /(?<![\w.:/-])\d+(?![\w.:/-])\s*$/.test(text) ? (length ?? 'unclear') : undefined,
      asksForMore: Boolean(values.extends ?? (isLength && isAdded)),
    };
  }

  /** Whether the words alone show that this is an extension, whatever is active. */
  function isExtension(values: Partial<Values>, { description, asksForMore } = readExtension(values)): boolean {
    const { main } = description;
    const isPlain = saysNothing(main.rest) && main.values.every(({ shape }) => shape === 'ip' || shape === 'asn');
    return asksForMore && (namesTimed(description) || Boolean(values.extends && isPlain && main.kinds.length === 0));
  }

  return command<Values>({
    name: 'changes.extend',
    intent: 'write',
    isTentative: (values) => !isExtension(values),
    says: {
      en: `${BEFORE} ({extends} ({tail}|)|(keep|leave|give|renew|(i|we|) need|{adds}) {tail}|{more})`,
      ko: `({head}|) {extends} ((하자|해 줘|) {length}|${AFTER}), {head} (유지|추가|{adds}|끌고 가자|가자|켜 둬|둬) ${AFTER}, {more}`,
    },
    slots: {
      ...describingSlots,
      extends: slots.flag({ en: 'extend, prolong', ko: '연장' }),
      // "Another hour", "2 more hours" and "한 시간 더" have no verb.
      more: { shape: /another .{1,60}?|.{1,20}? (?:more|longer).{0,60}?|.{1,60}?더요?/, read: (typed) => typed },
      length: { shape: /[\d가-힣]{1,4} ?(?:분|시간|일)만?/, read: (typed) => typed },
      adds: slots.flag({ en: 'add', ko: '늘려' }),
    },
    example: { en: 'extend the block by 2 hours', ko: '1시간 연장해줘' },
    async run(context, request, values, history) {
      const reading = readExtension(values);
      if (!reading.asksForMore) return undefined;
      const { description, byMs } = reading;
      const isSure = isExtension(values, reading);
      if (!isSure && (await context.listActive(request)).changes.length === 0) return undefined;
      const scene = await readScene(context, request, history);
      const active = scene.standing.filter(({ endsAt }) => endsAt);
      const { sure, nearest } = meantSteps(scene, description, active);
      if (sure.length === 0 && !isSure) return undefined;
      if (sure.length + nearest.length === 0) return textReply('refused', NONE, request);
      if (byMs === 'unclear') return textReply('clarify', HOW_LONG, request);
      const wish = { to: 'extend', byMs } as const;
      return sure.length > 0 ? revisitOrAsk(scene, wish, sure) : askWhich(scene, wish, nearest);
    },
  });
}
