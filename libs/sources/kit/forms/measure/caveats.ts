// What the measure reader says about figures that it cannot fully vouch for.
import type { Phrase } from '#libs/base';

export const CAVEATS = {
  approximate: {
    en: 'This ranking is approximate: there were too many groups to read, so one with few events may be missing, and the order may differ. A narrower question is usually exact.',
    ko: '그룹이 너무 많아 일부만 읽은 근사 순위입니다. 건수가 적은 그룹이 빠지거나 순서가 다를 수 있습니다. 범위를 좁히면 대개 정확합니다.',
  },
  tooLow: {
    en: 'There were too many rows to read, so some figures are too low. Ask for a shorter period, or add a condition.',
    ko: '행이 너무 많아 일부만 읽었으므로 실제보다 적은 수치가 있습니다. 기간을 줄이거나 조건을 추가해 주세요.',
  },
  countIsFloor: {
    en: 'There were too many groups to read, so the true count may be higher. Ask for a shorter period, or add a condition.',
    ko: '그룹이 너무 많아 일부만 읽었으므로 실제 개수는 더 많을 수 있습니다. 기간을 줄이거나 조건을 추가해 주세요.',
  },
  leastUnknown: {
    en: 'There are too many groups to read them all, and the smallest are the ones left out, so I cannot tell which have the least. Ask for a shorter period, or add a condition.',
    ko: '그룹이 너무 많아 전부 읽을 수 없고 작은 그룹부터 빠지므로, 가장 적은 쪽은 알 수 없습니다. 기간을 줄이거나 조건을 추가해 주세요.',
  },
  noneUnseen: {
    en: 'Analytics know only the values that had events, so I cannot list those that had none.',
    ko: '분석 데이터에는 이벤트가 있었던 값만 남으므로, 하나도 없었던 값은 찾을 수 없습니다.',
  },
  onlySeen: {
    en: 'A value that had no events at all in this window is not listed.',
    ko: '이 구간에 이벤트가 전혀 없었던 값은 목록에 나오지 않습니다.',
  },
  exactText: {
    en: 'Names and text are matched as they were typed, capitals included, so check the spelling.',
    ko: '이름과 문자열은 대소문자까지 입력한 그대로 찾으므로 철자를 확인해 주세요.',
  },
  inParts: {
    en: 'Percentiles and unique counts cannot be merged from parts, so there is none where the data came in several. Ask about one zone or account, over a shorter period or by day.',
    ko: '백분위수와 고유 개수는 합칠 수 없어서, 데이터를 나눠 받은 곳에는 값이 없습니다. 존이나 계정 하나를 더 짧은 기간이나 일별로 조회해 주세요.',
  },
  partialInterval: {
    en: 'The window covers only a part of its first or last interval, which therefore reads low.',
    ko: '처음이나 마지막 간격은 일부만 조회 구간에 들어 있어 낮게 보입니다.',
  },
  wholeIntervalsOnly: {
    en: 'An interval that the window covers only in part is left out, because it cannot be ranked with the others.',
    ko: '일부만 조회 구간에 들어 있는 간격은 다른 간격과 견줄 수 없어 제외했습니다.',
  },
} satisfies Record<string, Phrase>;
