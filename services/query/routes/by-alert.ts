// Looks into an alert with no model: a first look at what it names, the changes before it, and its runbook.
import { z } from 'zod';
import { OpsError, type Language, type Phrase } from '#libs/base';
import type { AlertLook, Answer, Form, ReplyBody } from '#libs/messages';
import {
  isoFromMillis,
  LOOK_BACK_HOURS,
  nearestFirst,
  sayChange,
  sayDistance,
  timelineTable,
  type Run,
  type Runbook,
  type Timeline,
  type TimelineSearch,
} from '#libs/sources/kit';
import { gateFor, othersFor, type RequestContext } from '../context/context.ts';
import { locateForm, readForm, unexpectedShape } from '../sources.ts';
import { formReply } from './by-form.ts';

const HOUR_MS = 3_600_000;
const MAX_CHANGES = 10;

const LookData = z.looseObject({
  findings: z.array(z.unknown()),
  coverage: z.object({ read: z.array(z.string()), failed: z.array(z.string()) }),
  runbook: z.object({ id: z.string() }).optional(),
});

export async function lookIntoAlert(context: RequestContext, alert: AlertLook): Promise<ReplyBody> {
  const { language } = context.request;
  context.recorder.begin({ route: 'recipe' });
  const { run } = gateFor(context);
  const others = othersFor(context, run);
  const [look, found] = await Promise.all([
    firstLook(context, run, alert.forms),
    alert.runbook === '' ? undefined : others.runbook(alert.runbook),
  ]);
  const data = LookData.safeParse(look?.data).data;
  const runbook = found?.id === data?.runbook?.id ? undefined : found;
  if (runbook?.url) run.link({ label: runbook.title, url: runbook.url });
  const remedy = runbook ? [sayRunbook(runbook)[language]] : [];
  // A first look that found something has laid the changes beside its own onset, which is more exact than the alert's.
  if (look && data?.findings.length) return { ...look, answer: joined(look.answer, remedy) };

  const at = Date.parse(alert.at);
  const until = Math.min(at + HOUR_MS, Date.parse(context.request.asOf));
  const window = { from: isoFromMillis(at - LOOK_BACK_HOURS * HOUR_MS), to: isoFromMillis(until) };
  const timeline = await others.changes({ window, zones: data && zonesOf(data.coverage, look?.form) });
  const { headline, tables } = changesAnswer(timeline, alert.at, language);
  if (look) return { ...look, answer: joined(look.answer, [headline, ...remedy], tables) };
  return { status: 'answered', answer: { headline, paragraphs: remedy, tables } };
}

/** Reads the first form whose names are known. Whatever stops it is told under the answer, which goes on without it. */
async function firstLook(context: RequestContext, run: Run, forms: Form[]): Promise<ReplyBody | undefined> {
  for (const given of forms) {
    const { form, catalog } = locateForm(given);
    const source = context.access.granted.find((each) => each.catalog === catalog);
    if (!source) {
      run.notice(notConnected(catalog.title));
      return undefined;
    }
    try {
      return formReply(await readForm(source.reader.open(run), form, othersFor(context, run)), catalog, context);
    } catch (thrown) {
      const error = thrown instanceof z.ZodError ? unexpectedShape(catalog.title, thrown) : thrown;
      if (!(error instanceof OpsError) || run.signal.aborted) throw error;
      if (error.failure === 'clarify') continue;
      run.incomplete({
        en: `The first look failed. ${error.phrase.en}`,
        ko: `이상 점검에 실패했습니다. ${error.phrase.ko}`,
      });
      return undefined;
    }
  }
  run.notice(nothingNamed([...new Set(forms.flatMap(({ scope }) => scope ?? []))]));
  return undefined;
}

function zonesOf({ read, failed }: z.infer<typeof LookData>['coverage'], form?: Form): TimelineSearch['zones'] {
  const names = Array.isArray(form?.scope) ? form.scope : [];
  return [...read, ...failed].map((name) => ({ name, hosts: names.filter((host) => host.endsWith(`.${name}`)) }));
}

function joined(answer: Answer, paragraphs: string[], tables: Answer['tables'] = []): Answer {
  return {
    ...answer,
    paragraphs: [...(answer.paragraphs ?? []), ...paragraphs],
    tables: [...(answer.tables ?? []), ...tables],
  };
}

function changesAnswer({ entries, unread }: Timeline, at: string, language: Language): Answer {
  const nearest = nearestFirst(entries, at);
  const [first] = nearest;
  if (!first) return { headline: (unread.length > 0 ? CHANGES_UNREAD : NO_CHANGES)[language] };
  const what = sayChange(first, language);
  const distance = sayDistance(first.at, at)[language];
  const table = timelineTable(nearest.slice(0, MAX_CHANGES), language, at);
  const part = {
    en: `the nearest ${MAX_CHANGES} of ${entries.length}`,
    ko: `${entries.length}건 중 가까운 ${MAX_CHANGES}건`,
  };
  return {
    headline: {
      en: `The change nearest to the alert was ${distance}: ${what}.`,
      ko: `알림과 가장 가까운 변경(${distance}): ${what}.`,
    }[language],
    tables: [entries.length > MAX_CHANGES ? { ...table, title: `${table.title} (${part[language]})` } : table],
  };
}

const NO_CHANGES: Phrase = {
  en: `The sources that I may read here have no change on record in the ${LOOK_BACK_HOURS} hours before the alert.`,
  ko: `이곳에서 조회할 수 있는 소스에는 알림 전 ${LOOK_BACK_HOURS}시간 동안 기록된 변경이 없습니다.`,
};

const CHANGES_UNREAD: Phrase = {
  en: 'I cannot tell what changed before the alert, because not every change could be read.',
  ko: '변경 사항을 모두 조회하지 못해 알림 전에 무엇이 바뀌었는지 알 수 없습니다.',
};

const sayRunbook = ({ title, id }: Runbook): Phrase => ({
  en: `Runbook for this alert: ${title} (${id}).`,
  ko: `이 알림의 런북: ${title} (${id}).`,
});

const notConnected = (title: string): Phrase => ({
  en: `There is no first look, because ${title} is not connected, or not granted here.`,
  ko: `${title} 연결이 없거나 이곳에 권한이 없어 이상 점검은 하지 않았습니다.`,
});

function nothingNamed(names: string[]): Phrase {
  return names.length === 0
    ? {
        en: 'There is no first look, because the alert names no zone or host.',
        ko: '알림에 존이나 호스트가 없어 이상 점검은 하지 않았습니다.',
      }
    : {
        en: `There is no first look, because none of the zones that I can read holds ${names.join(' or ')}.`,
        ko: `조회할 수 있는 존에 속하지 않는 이름이어서 이상 점검은 하지 않았습니다: ${names.join(', ')}.`,
      };
}
