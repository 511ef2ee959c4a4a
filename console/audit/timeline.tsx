import { GitCommitVertical, SearchX } from 'lucide-preact';
import type { VNode } from 'preact';
import { useResource } from '../client/resource.ts';
import { Diff, Note } from '../components/marks.tsx';
import { Empty, Fold, Loaded } from '../components/states.tsx';
import { viewHref } from '../browser/route.ts';
import type { EventView, TimelineView } from '../client/views.ts';
import { localTime, say } from '../browser/locale.ts';

/** How often the timeline is reloaded. Events are stored a moment after the reply, and a plan may be decided later. */
const EVERY_MS = 3_000;

const TITLES: Record<string, string> = {
  question: say('Asked', '질문'),
  access_denied: say('Turned away', '접근 거절'),
  classification: say('Classified', '분류'),
  model: say('Model call', '모델 호출'),
  program: say('Program', '프로그램'),
  call: say('Sources', '소스 호출'),
  plan: say('Planned', '계획'),
  decision: say('Decision', '결정'),
  intent: say('About to write', '쓰기 직전'),
  write: say('Write', '쓰기'),
  undone: say('Undone', '되돌림'),
  outcome: say('Replied', '응답'),
  feedback: say('Rated', '평가'),
};

export function TimelineLink({ id, label = say('Timeline', '타임라인') }: { id: string; label?: string }): VNode {
  return (
    <a class="button bare" href={viewHref('audit', { request: id })}>
      <GitCommitVertical />
      {label}
    </a>
  );
}

export function EventDetails({ event: { kind, diffs, texts, related } }: { event: EventView }): VNode {
  return (
    <>
      {kind !== 'intent' && diffs.map((lines, index) => <Diff key={index} lines={lines} />)}
      {texts.map(({ label, value }) => (
        <Fold key={label} summary={label}>
          <pre>{value}</pre>
        </Fold>
      ))}
      {kind !== 'intent' && related && <TimelineLink id={related.requestId} label={related.label} />}
    </>
  );
}

export function Timeline({ id }: { id: string }): VNode {
  const timeline = useResource<TimelineView>(`/audit/requests/${encodeURIComponent(id)}`, EVERY_MS);
  return (
    <div class="page narrow">
      <header>
        <h1>{say('Timeline', '타임라인')}</h1>
        <code>{id}</code>
      </header>
      <Loaded resource={timeline}>
        {({ events, cut }) =>
          events.length === 0 ? (
            <Empty Icon={SearchX} title={say('No events for this request', '이 요청의 이벤트가 없습니다')}>
              {say(
                'Its id may be wrong, or its events past their retention.',
                'ID가 잘못되었거나 보관 기간이 지났을 수 있습니다.',
              )}
            </Empty>
          ) : (
            <>
              <ol class="timeline">
                {groupCalls(events).map((group, index) => (
                  <TimelineEntry key={index} events={group} start={index === 0 ? undefined : events[0]?.at} />
                ))}
              </ol>
              {cut && (
                <Note tone="warn">
                  {say('This request has more events than can be shown here.', '이벤트가 많아 일부만 표시했습니다.')}
                </Note>
              )}
            </>
          )
        }
      </Loaded>
    </div>
  );
}

type EventGroup = [EventView, ...EventView[]];

/** Consecutive calls with the same outcome are shown as one entry. */
function groupCalls(events: EventView[]): EventGroup[] {
  const groups: EventGroup[] = [];
  for (const event of events) {
    const last = groups.at(-1);
    if (event.kind === 'call' && last?.[0].kind === 'call' && last[0].tone === event.tone) last.push(event);
    else groups.push([event]);
  }
  return groups;
}

function TimelineEntry({ events, start }: { events: EventGroup; start: string | undefined }): VNode {
  const [event] = events;
  const { at, kind, tone, actor, summary } = event;
  return (
    <li data-tone={tone}>
      <h2>
        {TITLES[kind] ?? kind}
        {(!start || kind === 'decision' || kind === 'feedback') && <code>{actor}</code>}
        <time dateTime={at} title={localTime(at)}>
          {start ? `+${((Date.parse(at) - Date.parse(start)) / 1_000).toFixed(2)} s` : localTime(at)}
        </time>
      </h2>
      {events.length === 1 ? (
        <p class="prose">{summary}</p>
      ) : (
        <Fold summary={say(`${events.length} calls`, `호출 ${events.length}회`)}>
          <pre>{events.map((call) => call.summary).join('\n')}</pre>
        </Fold>
      )}
      <EventDetails event={event} />
    </li>
  );
}
