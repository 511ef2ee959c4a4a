import { Play } from 'lucide-preact';
import type { VNode } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import { useResource } from '../client/resource.ts';
import { readPeriod, PeriodPicker } from '../components/period.tsx';
import { Loaded } from '../components/states.tsx';
import { go, viewHref, type Params } from '../browser/route.ts';
import type { SearchView } from '../client/views.ts';
import { say } from '../browser/locale.ts';
import { SearchResults } from './search-results.tsx';
import { Timeline } from './timeline.tsx';

const EVERYTHING = '{app="opsgate"}';
const [FIRST_EVENTS, MAX_EVENTS] = [100, 1_000];

const SHORTCUTS = [
  [say('Everything', '전체'), EVERYTHING],
  [say('Questions', '질문'), '{kind="question"}'],
  [say('Changes', '변경'), '{kind=~"plan|decision|write"}'],
  [say('DNS changes', 'DNS 변경'), '{app="opsgate"} | changed_dns="true"'],
  [say('Refused or failed', '거절·실패'), '{level=~"warn|error"}'],
  [say('Model calls', '모델 호출'), '{kind="model"}'],
];

export function Audit({ params }: { params: Params }): VNode {
  return params.request ? <Timeline id={params.request} /> : <Search params={params} />;
}

function Search({ params }: { params: Params }): VNode {
  const { q: query = EVERYTHING, last, from, to } = params;
  const [draft, setDraft] = useState(query);
  const [runs, setRuns] = useState(0);
  const [limit, setLimit] = useState(FIRST_EVENTS);
  const period = useMemo(() => readPeriod(params), [query, last, from, to, runs]);
  const found = useResource<SearchView>(
    `/audit/events?${new URLSearchParams({ query, ...period, limit: String(limit) }).toString()}`,
  );
  const change = (changed: Params): void => go('audit', { ...params, ...changed });

  useEffect(() => {
    setDraft(query);
    setLimit(FIRST_EVENTS);
  }, [query]);

  function run(event: Event): void {
    event.preventDefault();
    if (draft.trim() !== query) return change({ q: draft.trim() });
    setRuns(runs + 1);
    void found.reload();
  }

  return (
    <div class="page">
      <header>
        <h1>{say('Audit', '감사 로그')}</h1>
        <PeriodPicker params={params} period={period} onChange={change} />
      </header>
      <form class="query" onSubmit={run}>
        <textarea
          rows={1}
          value={draft}
          aria-label="LogQL"
          placeholder={EVERYTHING}
          spellcheck={false}
          autocapitalize="off"
          onInput={(event) => setDraft(event.currentTarget.value)}
          onKeyDown={(event) => event.key === 'Enter' && !event.shiftKey && !event.isComposing && run(event)}
        />
        <button class="button primary">
          <Play />
          {say('Run', '실행')}
        </button>
        <div class="row">
          {SHORTCUTS.map(([title, q]) => (
            <a key={q} class="chip" href={viewHref('audit', { ...params, q })} aria-current={q === query}>
              {title}
            </a>
          ))}
        </div>
      </form>
      <Loaded resource={found}>
        {(view) => (
          <SearchResults
            view={view}
            query={query}
            onChange={change}
            onMore={limit < MAX_EVENTS ? () => setLimit(MAX_EVENTS) : undefined}
          />
        )}
      </Loaded>
    </div>
  );
}
