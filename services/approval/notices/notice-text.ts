// The text of the notices about timed changes, in English and Korean.
import { formatDuration, formatInstant, type Language, type Phrase } from '#libs/base';
import type { Asker, Card } from '#libs/messages';
import { endOf, latestTerm, type TimedChange } from '../timed/change.ts';

/** A notice names this many changes, and counts the rest. */
export const MAX_NAMED = 5;

const inBoth = (say: (language: Language) => string): Phrase => ({ en: say('en'), ko: say('ko') });

const titleOf = (change: TimedChange): Phrase => latestTerm(change).inspection.preview.title;

const clock = (at: number, timezone: string): string =>
  `${formatInstant(new Date(at).toISOString(), timezone)} (${timezone})`;

function lines(all: Phrase[], total = all.length): Phrase {
  const named = all.slice(0, MAX_NAMED);
  const more = total - named.length;
  const rest = more > 0 ? [{ en: `And ${more} more.`, ko: `외 ${more}건.` }] : [];
  return inBoth((language) => [...named, ...rest].map((line) => line[language]).join('\n'));
}

/** One line for each change: a lead, its title, and any more that there is to say. */
const line = (lead: Phrase, title: Phrase, more?: Phrase | false): Phrase =>
  inBoth((language) => `${lead[language]}: ${title[language]}.${more ? ` ${more[language]}` : ''}`);

export function approvedAloneText({ steps }: Card, { id }: Asker): Phrase {
  const lead = { en: `${id} approved their own request alone`, ko: `${id}의 본인 요청 단독 승인` };
  const lasting = ({ forMs, extends: extended }: Card['steps'][number]): Phrase | undefined =>
    forMs === undefined
      ? undefined
      : {
          en: `${extended?.until ? 'Extended by' : 'For'} ${formatDuration(forMs, 'en')}.`,
          ko: `${formatDuration(forMs, 'ko')} ${extended?.until ? '연장' : '동안 적용'}.`,
        };
  return lines(steps.filter(({ state }) => state !== 'in_place').map((step) => line(lead, step.title, lasting(step))));
}

/** `effects` are those of the first changes. Undefined if none of them has an effect to tell. */
export function effectText(changes: TimedChange[], effects: (Phrase | undefined)[]): Phrase | undefined {
  const lead = { en: 'Effect so far', ko: '지금까지의 효과' };
  const found = changes.flatMap((change, index) => (effects[index] ? line(lead, titleOf(change), effects[index]) : []));
  return found.length > 0 ? lines(found, found.length + changes.length - effects.length) : undefined;
}

export function endingText(changes: TimedChange[], timezone: string): Phrase {
  const ends = (change: TimedChange): Phrase => {
    const time = clock(endOf(change), timezone);
    return line({ en: `Ends at ${time}`, ko: `${time} 해제 예정` }, titleOf(change));
  };
  const { en, ko } = lines(changes.map(ends));
  return { en: `${en}\nExtend it if it is still needed.`, ko: `${ko}\n계속 필요하면 연장하세요.` };
}

/** A lifting that came more than `lateMs` after its time says so. */
export function liftedText(changes: TimedChange[], timezone: string, lateMs: number): Phrase {
  const ended = (change: TimedChange): Phrase => {
    const [title, due] = [titleOf(change), clock(endOf(change), timezone)];
    const { how, at = 0, undo } = change.end ?? {};
    if (undo) {
      const by = { en: `The plan ${undo.planId} took it back.`, ko: `계획 ${undo.planId}에서 되돌렸습니다.` };
      return line({ en: 'Undone', ko: '되돌림' }, title, by);
    }
    if (how === 'replaced') {
      return line({ en: 'Replaced', ko: '대체됨' }, title, {
        en: 'It had been removed or changed, and a new request has since put it in force with its own time limit.',
        ko: '이미 제거되거나 변경되어 있었고, 이후 새 요청이 별도의 시간 제한으로 다시 적용했습니다.',
      });
    }
    if (how === 'gone') {
      const more = { en: 'It was no longer in force.', ko: '더 이상 적용되어 있지 않습니다.' };
      return line({ en: 'Already lifted', ko: '이미 해제됨' }, title, more);
    }
    const late = { en: `That is late: it was due at ${due}.`, ko: `예정 시각(${due})보다 늦게 해제했습니다.` };
    return line({ en: 'Lifted', ko: '해제됨' }, title, at - endOf(change) > lateMs && late);
  };
  return lines(changes.map(ended));
}

export function notLiftedText(changes: TimedChange[], timezone: string): Phrase {
  const stays = (change: TimedChange): Phrase => {
    const { trouble, end } = change;
    if (end || !trouble) {
      const { id } = latestTerm(change).approver;
      return line({ en: 'Will not be lifted', ko: '해제되지 않음' }, titleOf(change), {
        en: `A later request, approved by ${id}, made it permanent.`,
        ko: `이후의 요청(승인자 ${id})으로 영구 적용되었습니다.`,
      });
    }
    const due = clock(endOf(change), timezone);
    const next = trouble.isForeign
      ? { en: 'Check it, and end it by hand if need be.', ko: '직접 확인하고, 필요하면 수동으로 해제하세요.' }
      : {
          en: 'It may still be in force. opsgate keeps trying, and you can also end it by hand.',
          ko: '아직 적용 중일 수 있습니다. opsgate가 계속 재시도하며, 수동으로 해제해도 됩니다.',
        };
    const more = inBoth((language) => `${trouble.reason[language]} ${next[language]}`);
    return line({ en: `NOT lifted at ${due}`, ko: `${due} 해제 실패` }, titleOf(change), more);
  };
  return lines(changes.map(stays));
}
