// Says what a first look's errors are: their status, and whether the origin or Cloudflare's edge returned them.
import type { Phrase } from '#libs/base';
import { formatPercent } from '#libs/messages';
import type { MemberState, SymptomFinding } from '#libs/sources/kit';
import { listed, readableName } from '../../../kit/wording.ts';

/** One side, or one status, is named only if it has this percentage of the extra errors. */
const MOST = 60;
/** A 5xx rate of this percentage is worth a word even if it is usual. */
const HIGH_RATE = 5;

/** The edge sends these when it gets no usable reply from the origin. */
const MEANINGS: Record<string, Phrase> = {
  520: { en: 'the origin sent an empty or malformed reply', ko: '오리진이 비어 있거나 잘못된 응답을 보냈다는' },
  521: { en: 'the origin refused the connection', ko: '오리진이 연결을 거부했다는' },
  522: { en: 'connecting to the origin timed out', ko: '오리진 연결 시간이 초과되었다는' },
  523: { en: 'there is no route to the origin’s address', ko: '오리진 주소로 가는 경로가 없다는' },
  524: {
    en: 'the origin took the request, but did not reply in time',
    ko: '오리진이 요청을 받았지만 제때 응답하지 않았다는',
  },
  525: { en: 'the TLS handshake with the origin failed', ko: '오리진과의 TLS 핸드셰이크가 실패했다는' },
  526: { en: 'the origin’s certificate is not valid', ko: '오리진 인증서가 유효하지 않다는' },
  530: {
    en: 'the origin’s name did not resolve, or its tunnel is down',
    ko: '오리진 이름을 찾지 못했거나 터널이 끊겼다는',
  },
};

type Split = SymptomFinding['split'];

const isFromOrigin = ({ keys }: Split[number]): boolean => keys.originStatus?.startsWith('5') === true;
const isUnanswered = (part: Split[number]): boolean => !isFromOrigin(part) && (part.keys.status ?? '') in MEANINGS;
const shareOf = (parts: Split): number => Math.min(100, Math.round(parts.reduce((sum, { share }) => sum + share, 0)));

export function leadingStatus({ split }: SymptomFinding): string | undefined {
  const byStatus = [...Map.groupBy(split, ({ keys }) => keys.status)];
  return byStatus.find(([, parts]) => shareOf(parts) >= MOST)?.[0];
}

export function explainErrors(finding: SymptomFinding): Phrase[] {
  const { split } = finding;
  if (split.length === 0) return [];
  const status = leadingStatus(finding) ?? '';
  const meaning = MEANINGS[status];
  const isUnsaid = status !== '' && !(finding.within && 'status' in finding.where);
  return [
    isUnsaid && { en: `Most of the extra errors are ${status}s.`, ko: `늘어난 에러는 대부분 ${status} 응답입니다.` },
    saySide(split),
    meaning && { en: `A ${status} means that ${meaning.en}.`, ko: `${status} 코드는 ${meaning.ko} 뜻입니다.` },
  ].filter((sentence) => typeof sentence === 'object');
}

/** A fault that has lasted for days has become the usual, and so makes no finding. */
export function warnOfHighErrors(states: MemberState[]): Phrase[] {
  const high = states
    .filter(
      ({ symptom, state, figure, usual }) =>
        symptom === 'errors' && state === 'normal' && Math.min(figure ?? 0, usual ?? 0) >= HIGH_RATE,
    )
    .toSorted((a, b) => (b.figure ?? 0) - (a.figure ?? 0))
    .map(({ member, figure, usual }) => ({ name: readableName(member), now: figure ?? 0, usual: usual ?? 0 }));
  if (high.length === 0) return [];
  const say = (word: string): Phrase =>
    listed(high.map(({ name, now, usual }) => `${name} ${formatPercent(now)} (${word} ${formatPercent(usual)})`));
  return [
    {
      en: `The 5xx rate is high, as it was on earlier days: ${say('usual').en}.`,
      ko: `이전 날들과 마찬가지로 5xx 에러율이 높습니다: ${say('평소').ko}.`,
    },
  ];
}

function saySide(split: Split): Phrase {
  const [origin, unanswered] = [shareOf(split.filter(isFromOrigin)), shareOf(split.filter(isUnanswered))];
  const edge = shareOf(split.filter((part) => !isFromOrigin(part) && !isUnanswered(part)));
  if (origin >= MOST) {
    return {
      en: `The origin itself returned ${origin}% of the extra errors.`,
      ko: `늘어난 에러의 ${origin}%는 오리진이 직접 반환했습니다.`,
    };
  }
  if (unanswered >= MOST) {
    return {
      en: `The edge sent ${unanswered}% of the extra errors because it got no usable reply from the origin.`,
      ko: `늘어난 에러의 ${unanswered}%는 오리진에서 쓸 수 있는 응답을 받지 못해 엣지가 보냈습니다.`,
    };
  }
  // Behind a Worker, the origin's status is on a subrequest, which is not counted here.
  if (edge >= MOST) {
    return {
      en: `${edge}% of the extra errors have no error from the origin on record. They come from the edge, or through a Worker.`,
      ko: `늘어난 에러의 ${edge}%에는 오리진의 에러 기록이 없습니다. 엣지에서 났거나 Worker를 거친 응답입니다.`,
    };
  }
  return {
    en: `Of the extra errors, the origin returned ${origin}%, and the edge sent ${unanswered + edge}%.`,
    ko: `늘어난 에러 중 ${origin}%는 오리진이, ${unanswered + edge}%는 엣지가 보냈습니다.`,
  };
}
