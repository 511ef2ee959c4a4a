// The first line of a review. It never says "no findings" of what was not checked.
import { counted, type Phrase } from '#libs/base';
import { formatCount } from '#libs/messages';
import { readableName } from '../../../kit/wording.ts';
import { SEVERITIES, type Severity } from './checks/check.ts';
import type { ReviewData } from './findings.ts';

export const SEVERITY: Record<Severity, Phrase> = {
  high: { en: 'High', ko: '높음' },
  medium: { en: 'Medium', ko: '중간' },
  low: { en: 'Low', ko: '낮음' },
};

export function headline(data: ReviewData): Phrase {
  const { findings, accepted, coverage } = data;
  const sentences = [findings.length > 0 ? sayFindings(data) : sayNone(data)];
  if (accepted.length > 0) {
    const count = formatCount(accepted.length);
    sentences.push({
      en: `The policy accepts ${count}${findings.length > 0 ? ' more' : ''}.`,
      ko: `정책에서 허용한 ${count}건은 따로 셌습니다.`,
    });
  }
  if (coverage.failed.length > 0 && (findings.length > 0 || !isUnchecked(data))) sentences.push(sayShortfall(data));
  return { en: sentences.map(({ en }) => en).join(' '), ko: sentences.map(({ ko }) => ko).join(' ') };
}

function sayShortfall(data: ReviewData): Phrase {
  const { length } = data.coverage.read;
  if (scopeOf(data).total === 1)
    return { en: 'Some checks could not be made.', ko: '일부 항목은 점검하지 못했습니다.' };
  if (length === 0) return { en: 'No zone could be checked in full.', ko: '끝까지 점검한 존이 없습니다.' };
  const read = formatCount(length);
  return { en: `Only ${read} of the zones could be checked in full.`, ko: `끝까지 점검한 존은 ${read}개뿐입니다.` };
}

function isUnchecked(data: ReviewData): boolean {
  const { total } = scopeOf(data);
  return data.checks.every(({ skipped, unread }) => skipped.length + unread.length === total);
}

function scopeOf({ coverage: { read, failed } }: ReviewData): Phrase & { total: number } {
  const total = read.length + failed.length;
  if (total > 1) return { total, en: counted(total, 'zone'), ko: `존 ${formatCount(total)}개` };
  const name = readableName([...read, ...failed].join());
  return { total, en: name, ko: name };
}

function sayFindings(data: ReviewData): Phrase {
  const { findings } = data;
  const { total, en, ko } = scopeOf(data);
  const affected = formatCount(new Set(findings.map(({ zone }) => zone)).size);
  const place = total > 1 ? { en: `${affected} of ${en}`, ko: `${ko} 중 ${affected}개` } : { en, ko };
  const counts = SEVERITIES.flatMap((severity): Phrase[] => {
    const [name, { length }] = [SEVERITY[severity], findings.filter((finding) => finding.severity === severity)];
    const count = formatCount(length);
    return length > 0 ? [{ en: `${count} ${name.en.toLowerCase()}`, ko: `${name.ko} ${count}` }] : [];
  });
  return {
    en: `${counted(findings.length, 'finding')} in ${place.en}: ${counts.map((each) => each.en).join(', ')}.`,
    ko: `${place.ko}에서 ${formatCount(findings.length)}건을 발견했습니다: ${counts.map((each) => each.ko).join(', ')}.`,
  };
}

function sayNone(data: ReviewData): Phrase {
  const { checks, coverage } = data;
  const { en, ko } = scopeOf(data);
  if (isUnchecked(data))
    return { en: `Nothing could be checked in ${en}.`, ko: `${ko}: 점검할 수 있는 항목이 없었습니다.` };
  if (coverage.failed.length === 0 && checks.every(({ skipped }) => skipped.length === 0))
    return { en: `No findings in ${en}.`, ko: `${ko}: 발견 사항이 없습니다.` };
  return {
    en: `No findings in what could be checked of ${en}.`,
    ko: `${ko}: 점검할 수 있었던 범위에는 발견 사항이 없습니다.`,
  };
}
