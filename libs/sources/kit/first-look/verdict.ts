// Says how far a first look's all-clear goes, and what it could not judge.
import type { Phrase } from '#libs/base';
import type { MemberState } from './finding.ts';
import type { FirstLook, FirstLookWording } from './present.ts';

export const isJudged = ({ state }: Pick<MemberState, 'state'>): boolean => state === 'normal' || state === 'abnormal';

/** The headline of a look that found nothing. */
export function sayVerdict({ verdict, place, states }: FirstLook): Phrase {
  if (verdict !== 'normal')
    return {
      en: `I cannot tell whether all is normal on ${place.en}.`,
      ko: `${place.ko}: 정상인지 판단할 수 없습니다.`,
    };
  const judged = states.every(isJudged)
    ? { en: '', ko: '' }
    : { en: 'what I could judge of ', ko: '판단할 수 있었던 항목에는 ' };
  return {
    en: `Nothing is unusual ${judged.en ? 'in' : 'on'} ${judged.en}${place.en}, compared with the same hours of earlier days.`,
    ko: `${place.ko}: 이전 날들의 같은 시간대와 비교해 ${judged.ko}특이한 점이 없습니다.`,
  };
}

/** The headline when something was found, but not the symptom that was asked about. */
export function sayAskedIsUsual({ asked, findings, states }: FirstLook, wording: FirstLookWording): Phrase | undefined {
  const own = states.filter(({ symptom }) => asked.includes(symptom));
  if (findings.length === 0 || own.length === 0 || own.some(({ state }) => state !== 'normal')) return undefined;
  const { en, ko } = figuresOf(own, wording);
  return { en: `As usual: ${en}. Something else is not.`, ko: `${ko} 항목은 평소와 같지만, 다른 이상이 있습니다.` };
}

/** Returns a paragraph for each set of members that had the same symptoms unjudged for the same reason. */
export function sayUnjudged({ states }: FirstLook, wording: FirstLookWording): (Phrase | undefined)[][] {
  const open = states.filter((each) => !isJudged(each));
  const ofMembers = [...Map.groupBy(open, ({ member, reason }) => `${member} ${reason?.en}`).values()];
  const alike = Map.groupBy(ofMembers, (own) => `${own[0]?.reason?.en} ${figuresOf(own, wording).en}`);
  return [...alike.values()].map((members) => {
    const all = members.flat();
    const [where, what] = [wording.list([...new Set(all.map(({ member }) => member))]), figuresOf(all, wording)];
    return [
      { en: `Not judged on ${where.en}: ${what.en}.`, ko: `${where.ko}에서 판단하지 못한 항목: ${what.ko}.` },
      // Why something could not be read is said under the answer.
      all[0]?.state === 'thin' ? all[0].reason : undefined,
    ];
  });
}

function figuresOf(states: MemberState[], wording: FirstLookWording): Phrase {
  const say = (language: keyof Phrase): string =>
    [...new Set(states.map(({ symptom }) => wording.figureOf(symptom)[language]))].join(', ');
  return { en: say('en'), ko: say('ko') };
}
