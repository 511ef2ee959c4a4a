import { answerOf, type DnsRecord } from '../../catalog/actions/record.ts';

const MAX_ANSWER_LENGTH = 60;
const MAX_LISTED = 8;

export function lineOf(record: DnsRecord): string {
  const answer = answerOf(record);
  return `${record.type} ${answer.length > MAX_ANSWER_LENGTH ? `${answer.slice(0, MAX_ANSWER_LENGTH)}…` : answer}`;
}

/** Sorted, because Cloudflare's order and the plan's must give the same card. */
export function listOf(lines: string[]): string {
  const more = lines.length > MAX_LISTED ? ` (+${lines.length - MAX_LISTED})` : '';
  return lines.toSorted().slice(0, MAX_LISTED).join(', ') + more;
}
