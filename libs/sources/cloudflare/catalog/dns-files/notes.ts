// What an import says beside its card: which records it leaves out or adjusts, and why.
import type { Phrase } from '#libs/base';
import { formatCount } from '#libs/messages';

/** Past this many, a note gives only the lines of its records. */
const MAX_NAMED = 20;

const REASONS = {
  conflict: {
    en: 'Skipped, because they conflict with another record of the same name',
    ko: '이름이 같은 다른 레코드와 충돌해 건너뜀',
  },
  differs: {
    en: 'Skipped, because the zone has them with another TTL, proxy status or priority, and an import edits nothing',
    ko: 'TTL, 프록시 또는 우선순위만 다른 레코드가 이미 있어 건너뜀(가져오기는 수정하지 않습니다)',
  },
  outside: { en: 'Skipped, because their names are outside the zone', ko: '존 밖의 이름이라 건너뜀' },
  unsupported: { en: 'Skipped, because opsgate does not write their type', ko: 'opsgate가 쓰지 않는 타입이라 건너뜀' },
  placeholder: {
    en: "Skipped, because they hold a registrar's placeholder and no address",
    ko: '주소 대신 등록 업체의 임시 값이 들어 있어 건너뜀',
  },
  private: {
    en: 'Skipped, because Cloudflare cannot proxy to a private address',
    ko: '사설 주소로는 프록시할 수 없어 건너뜀',
  },
  duplicate: { en: 'Skipped as duplicates of an earlier line', ko: '앞줄과 중복이라 건너뜀' },
  authority: {
    en: "Skipped, because Cloudflare keeps the zone's SOA and apex NS records itself",
    ko: '존의 SOA와 최상위 NS 레코드는 Cloudflare가 관리하므로 건너뜀',
  },
  present: { en: 'Already there', ko: '이미 있음' },
} satisfies Record<string, Phrase>;

const ADJUSTMENTS = {
  ttl: { en: 'Given the nearest TTL that Cloudflare allows', ko: 'Cloudflare가 허용하는 가장 가까운 TTL로 추가' },
  secret: {
    en: 'Added without their comment, because a secret in it was masked',
    ko: '코멘트의 비밀 값이 가려져 있어 코멘트 없이 추가',
  },
  longComment: {
    en: "Added without their comment, which is too long for the zone's plan",
    ko: '코멘트가 존의 플랜 한도보다 길어 코멘트 없이 추가',
  },
  tags: { en: 'Added without their tags, which the Free plan lacks', ko: 'Free 플랜에는 태그가 없어 태그 없이 추가' },
} satisfies Record<string, Phrase>;

export type Reason = keyof typeof REASONS;
export type Adjustment = keyof typeof ADJUSTMENTS;

interface Noted {
  line: number;
  type: string;
  name: string;
  skipped?: Reason | undefined;
  adjustments: Adjustment[];
}

/** The totals, and then one note for each reason that applies, the most important first. */
export function importNotes(items: Noted[], zoneName: string): Phrase[] {
  const added = items.filter(({ skipped }) => !skipped);
  const present = items.filter(({ skipped }) => skipped === 'present').length;
  const [all, fresh, there, left] = [items.length, added.length, present, items.length - added.length - present].map(
    formatCount,
  );
  return [
    {
      en: `Records in the file: ${all}. For ${zoneName}: ${fresh} new, ${there} already there, ${left} skipped.`,
      ko: `파일의 레코드 ${all}개 중 ${zoneName} 존에 새로 추가 ${fresh}개, 이미 있음 ${there}개, 건너뜀 ${left}개입니다.`,
    },
    ...Object.entries(REASONS).flatMap(([reason, lead]) =>
      note(
        lead,
        items.filter(({ skipped }) => skipped === reason),
      ),
    ),
    ...Object.entries(ADJUSTMENTS).flatMap(([kind, lead]) =>
      note(
        lead,
        added.filter(({ adjustments }) => adjustments.some((one) => one === kind)),
      ),
    ),
  ];
}

function note(lead: Phrase, items: Noted[]): Phrase[] {
  if (items.length === 0) return [];
  const named = items.slice(0, MAX_NAMED);
  const rest = lineRanges(items.slice(MAX_NAMED).map(({ line }) => line));
  const en = [...named.map(({ type, name, line }) => `${type} ${name} (line ${line})`), rest && `and lines ${rest}`];
  const ko = [
    ...named.map(({ type, name, line }) => `${type} ${name} (${line}번째 줄)`),
    rest && `그리고 ${rest}번째 줄`,
  ];
  const count = formatCount(items.length);
  return [
    {
      en: `${lead.en} (${count}): ${en.filter(Boolean).join(', ')}`,
      ko: `${lead.ko} (${count}개): ${ko.filter(Boolean).join(', ')}`,
    },
  ];
}

/** "3–7, 9". It ends in an ellipsis when there are too many to read. */
function lineRanges(lines: number[]): string {
  const firsts = lines.filter((line, index) => lines[index - 1] !== line - 1);
  const lasts = lines.filter((line, index) => lines[index + 1] !== line + 1);
  const ranges = firsts.map((first, index) => (first === lasts[index] ? `${first}` : `${first}–${lasts[index]}`));
  return [...ranges.slice(0, MAX_NAMED), ...(ranges.length > MAX_NAMED ? ['…'] : [])].join(', ');
}
