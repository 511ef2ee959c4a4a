// The rules and wording for the time limit of a card's step.
import { formatDuration, type Phrase } from '#libs/base';
import type { Policy } from '#libs/config';
import type { CardStep } from '#libs/messages';

/**
 * Whether each step that is still to be sent would end within `approval.aloneUpTo` of its change's first start, if it
 * were sent now. An undo ends at once.
 */
export function endsSoonEnough(steps: CardStep[], { approval }: Pick<Policy, 'approval'>, now: number): boolean {
  return steps.every(({ state, undoes, forMs = Infinity, extends: extended }) => {
    if (state !== 'waiting' || undoes) return true;
    if (!extended) return forMs <= approval.aloneUpTo;
    const end = Math.max(Date.parse(extended.endsAt), extended.until ? Date.parse(extended.until) : now + forMs);
    return end - Date.parse(extended.startedAt) <= approval.aloneUpTo;
  });
}

const PERMANENT = {
  en: 'This is in force with a time limit. Approving makes it permanent: it will not be lifted.',
  ko: '시간 제한을 두고 적용 중인 조치입니다. 승인하면 영구 적용으로 바뀌어 자동으로 해제되지 않습니다.',
};

const NO_LIMIT = {
  en: 'It has no time limit, and stays until someone changes it.',
  ko: '시간 제한이 없어, 누군가 바꿀 때까지 그대로 유지됩니다.',
};

/** Warns that a step ends a time limit, and gives each reason why its impact is wide. */
export function timedStepWarnings({ forMs, extends: extended, impact }: CardStep): Phrase[] {
  const wide = impact?.wide.map(({ en, ko }) => ({ en: `Wide: ${en}`, ko: `영향 범위 넓음: ${ko}` })) ?? [];
  return [...(extended && forMs === undefined ? [PERMANENT] : []), ...wide];
}

/** Says how long a step lasts, if it has a time limit or is a mitigation, which people expect to have one. */
export function timeLimit({ forMs, extends: extended, impact }: CardStep): Phrase[] {
  if (forMs === undefined) return impact && !extended ? [NO_LIMIT] : [];
  const [en, ko] = [formatDuration(forMs, 'en'), formatDuration(forMs, 'ko')];
  if (!extended)
    return [
      {
        en: `Lasts ${en} from when it is applied, and then lifts itself.`,
        ko: `적용한 때부터 ${ko} 뒤에 자동으로 해제됩니다.`,
      },
    ];
  if (extended.until)
    return [
      {
        en: `Extends what is in force by ${en}. It then lifts itself.`,
        ko: `적용 중인 조치를 ${ko} 연장하며, 그 뒤 자동으로 해제됩니다.`,
      },
    ];
  return [
    {
      en: `Extends what is in force, to ${en} from when this is applied. It never ends sooner than it would have.`,
      ko: `적용 중인 조치를, 이 변경을 적용한 때부터 ${ko} 뒤까지 연장합니다. 원래보다 일찍 끝나지는 않습니다.`,
    },
  ];
}
