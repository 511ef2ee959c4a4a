// Programs work with people's real names and addresses. These functions replace them with tokens in whatever leaves
// the service, and restore the tokens in a program that comes in.
import { OpsError, type Phrase } from '#libs/base';
import type { Answer, Evidence, ReplyBody, Step, Table } from '#libs/messages';
import { PERSON_TOKEN, rewriteLiterals, type Concealer, type People, type PersonKind } from '#libs/privacy';

/** Replaces the names and addresses that were read with tokens. Ingest restores them only in a private reply. */
export function replyWithoutPeople(people: People, body: ReplyBody): ReplyBody {
  return { ...body, answer: answerWithoutPeople(people, body.answer), data: people.hide(body.data) };
}

/**
 * Hides names one field at a time. Otherwise a customer called "text" would turn the column kind `text` into a token.
 */
function answerWithoutPeople(people: People, answer: Answer): Answer {
  const { reading, headline, paragraphs, code, facts, tables, exported, series, file } = answer;
  const hideTable = ({ title, columns, rows }: Table): Table => ({
    title: people.hide(title),
    columns: columns.map(({ label, kind }) => ({ label: people.hide(label), kind })),
    rows: people.hide(rows),
  });
  return {
    reading: people.hide(reading),
    headline: people.hide(headline),
    paragraphs: people.hide(paragraphs),
    code: people.hide(code),
    facts: facts?.map(({ label, value }) => ({ label: people.hide(label), value: people.hide(value) })),
    tables: tables?.map(hideTable),
    exported: exported?.map(hideTable),
    series: series?.map((one) => ({ ...one, title: people.hide(one.title), group: people.hide(one.group) })),
    file: people.hide(file),
  };
}

/**
 * Hides names in the evidence. A program may put a name into a query, and so into a call's summary, a notice or a link.
 */
export function evidenceWithoutPeople(people: People, evidence: Evidence): Evidence {
  return {
    ...evidence,
    calls: evidence.calls.map((call) => ({ ...call, summary: people.hide(call.summary) })),
    notices: people.hide(evidence.notices),
    links: evidence.links?.filter(({ label, url }) => !namesAnyone(people, [label, ...new URL(url).searchParams])),
  };
}

/**
 * Throws if a step contains a person's name or address. A card is shown to approvers and kept in the audit log. It must
 * show exactly what is written, so tokens cannot stand in for the names.
 */
export function requireNoPeople(people: People, steps: Step[]): void {
  if (!steps.some(({ args }) => namesAnyone(people, args))) return;
  throw new OpsError(
    {
      en: "This change would hold a person's name or address from your data, and its card is shown to others. Nothing was changed. Use an id instead, or ask an admin to list the key under personalData.open.",
      ko: '이 변경에는 데이터에서 읽은 사람의 이름이나 주소가 들어가는데, 카드는 다른 사람에게도 표시됩니다. 아무것도 변경하지 않았습니다. 대신 ID를 쓰거나 관리자에게 해당 키를 personalData.open에 추가해 달라고 요청하세요.',
    },
    { code: 'person_in_change', failure: 'refused' },
  );
}

function namesAnyone(people: People, json: unknown): boolean {
  return JSON.stringify(people.hide(json)) !== JSON.stringify(json);
}

/**
 * Replaces the tokens in a program's code with the names and addresses that they stand for. The program's author saw
 * only tokens, but the program compares real values.
 */
export async function codeWithPeople(people: People, concealer: Concealer, code: string): Promise<string> {
  const values = new Map<string, string>();
  for (const [token, kind] of code.matchAll(PERSON_TOKEN)) {
    const value = values.get(token) ?? (await concealer.reveal(token));
    if (value === undefined) throw new OpsError(unknownToken(token), { code: 'token_unknown' });
    people.add(kind as PersonKind, value);
    values.set(token, value);
  }
  if (values.size === 0) return code;
  return rewriteLiterals(code, (text, escape) =>
    text.replace(PERSON_TOKEN, (token) => escape(values.get(token) ?? '')),
  );
}

const unknownToken = (token: string): Phrase => ({
  en: `${token} stands for no value that this conversation was shown in the last day. Read the data again.`,
  ko: `${token} 토큰은 최근 하루 동안 이 대화에 표시된 값이 아닙니다. 데이터를 다시 조회하세요.`,
});
