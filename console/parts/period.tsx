import type { VNode } from 'preact';
import { serverNow } from '../api.ts';
import type { Params } from '../route.ts';
import { localTime, say } from '../wording.ts';

const HOUR_MS = 3_600_000;
const DEFAULT = { hours: 24, name: '24h', title: say('Last 24 hours', '최근 24시간') };
const PRESETS = [
  { hours: 0.25, name: '15m', title: say('Last 15 minutes', '최근 15분') },
  { hours: 1, name: '1h', title: say('Last hour', '최근 1시간') },
  { hours: 6, name: '6h', title: say('Last 6 hours', '최근 6시간') },
  DEFAULT,
  { hours: 7 * 24, name: '7d', title: say('Last 7 days', '최근 7일') },
  { hours: 30 * 24, name: '30d', title: say('Last 30 days', '최근 30일') },
];

const presetOf = ({ last }: Params): typeof DEFAULT => PRESETS.find(({ name }) => name === last) ?? DEFAULT;

/** A URL holds either `last`, which moves with the clock, or `from` and `to`. */
export function periodOf(params: Params): { from: string; to: string } {
  const now = serverNow();
  // What is no date at all goes to the server as it is, and is refused there.
  const instantOf = (time: string | number): string => new Date(time).toJSON() ?? String(time);
  return { from: instantOf(params.from ?? now - presetOf(params).hours * HOUR_MS), to: instantOf(params.to ?? now) };
}

export function PeriodPicker({ params, onChange }: { params: Params; onChange: (params: Params) => void }): VNode {
  const isFixed = params.from !== undefined;
  const period = periodOf(params);

  function choose(last: string): void {
    onChange(last === 'fixed' ? { ...period, last: undefined } : { last, from: undefined, to: undefined });
  }

  const edge = (name: 'from' | 'to', label: string): VNode => (
    <input
      type="datetime-local"
      step={1}
      aria-label={label}
      value={localTime(period[name]).replace(' ', 'T')}
      onChange={({ currentTarget: { value } }) =>
        value && onChange({ ...period, [name]: new Date(value).toISOString() })
      }
    />
  );

  return (
    <div class="period">
      {isFixed && edge('from', say('From', '시작'))}
      {isFixed && edge('to', say('To', '끝'))}
      <select
        aria-label={say('Period', '기간')}
        value={isFixed ? 'fixed' : presetOf(params).name}
        onChange={(event) => choose(event.currentTarget.value)}
      >
        {PRESETS.map(({ name, title }) => (
          <option key={name} value={name}>
            {title}
          </option>
        ))}
        <option value="fixed">{say('From and to', '직접 지정')}</option>
      </select>
    </div>
  );
}
