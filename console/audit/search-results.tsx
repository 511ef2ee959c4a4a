import { SearchX } from 'lucide-preact';
import type { VNode } from 'preact';
import { Chart } from '../components/chart.tsx';
import { Badge, Meter, Note } from '../components/marks.tsx';
import { Empty, Fold } from '../components/states.tsx';
import type { Params } from '../browser/route.ts';
import type { EventView, SearchView } from '../client/views.ts';
import { localTime, say } from '../browser/locale.ts';
import { selects, toggled } from './selector.ts';
import { EventDetails, TimelineLink } from './timeline.tsx';

interface Props {
  view: SearchView;
  query: string;
  onChange: (params: Params) => void;
  /** Loads more events. Undefined once the page has asked for the most events that it can show. */
  onMore: (() => void) | undefined;
}

export function SearchResults({ view: { charts, facets, events, cut }, query, onChange, onMore }: Props): VNode {
  if (charts.length === 0) {
    return (
      <Empty Icon={SearchX} title={say('Nothing matches', '일치하는 이벤트가 없습니다')}>
        {say('Try a longer period or a wider query.', '기간을 늘리거나 조건을 넓혀 보세요.')}
      </Empty>
    );
  }
  const narrowDown = say(
    'There is more than can be shown. Narrow the period or the query.',
    '결과가 많아 일부만 표시했습니다. 기간이나 조건을 좁혀 보세요.',
  );
  if (events.length === 0) {
    return (
      <>
        {charts.map((chart) => (
          <Chart key={chart.title} chart={chart} />
        ))}
        {cut && <Note tone="warn">{narrowDown}</Note>}
      </>
    );
  }

  return (
    <div class="findings">
      {charts.map((chart) => (
        <Chart key="volume" chart={chart} onPick={({ from, to }) => onChange({ from, to, last: undefined })} />
      ))}
      <aside aria-label={say('Labels', '레이블')}>
        {facets.map(({ label, values }) => (
          <section key={label}>
            <h2>{label}</h2>
            {values.map(({ value, count, share }) => (
              <button
                key={value}
                class="facet"
                aria-pressed={selects(query, label, value)}
                onClick={() => onChange({ q: toggled(query, label, value) })}
              >
                <span class="gist">{value}</span>
                <Meter share={share} />
                <span class="quiet">{count}</span>
              </button>
            ))}
          </section>
        ))}
      </aside>
      <div class="stack">
        <div class="panel list">
          {events.map((event) => (
            <Row key={event.at + event.json} event={event} />
          ))}
        </div>
        {cut && !onMore && <Note tone="warn">{narrowDown}</Note>}
        {cut && onMore && (
          <button class="button" onClick={onMore}>
            {say('Show older events', '이전 이벤트 더 보기')}
          </button>
        )}
      </div>
    </div>
  );
}

function Row({ event }: { event: EventView }): VNode {
  const { at, kind, tone, actor, summary, requestId, labels } = event;
  const line = (
    <>
      <time dateTime={at}>{localTime(at)}</time>
      <Badge tone={tone}>{kind}</Badge>
      <span class="gist">{summary}</span>
      <span class="quiet">{actor}</span>
    </>
  );
  return (
    <Fold class="event" summary={line}>
      <div class="row">
        {Object.entries(labels).map(([label, value]) => (
          <code key={label}>
            {label}={value}
          </code>
        ))}
      </div>
      <EventDetails event={event} />
      <pre>{event.json}</pre>
      <TimelineLink id={requestId} />
    </Fold>
  );
}
