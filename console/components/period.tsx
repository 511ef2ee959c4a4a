import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { serverNow } from '../client/api.ts';
import type { Params } from '../browser/route.ts';
import { localTime, say } from '../browser/locale.ts';

const UNIT_SECONDS: Record<string, number> = { s: 1, m: 60, h: 3_600, d: 86_400, w: 604_800 };
const DEFAULT = '24h';
const PRESETS = new Map([
  ['15m', say('Last 15 minutes', '최근 15분')],
  ['1h', say('Last hour', '최근 1시간')],
  ['6h', say('Last 6 hours', '최근 6시간')],
  [DEFAULT, say('Last 24 hours', '최근 24시간')],
  ['7d', say('Last 7 days', '최근 7일')],
  ['30d', say('Last 30 days', '최근 30일')],
]);
/** How long typing must pause before a date is applied. A date field holds a complete date after every keystroke. */
const TYPING_MS = 700;

type Period = Record<'from' | 'to', string>;

/** Reads the period from the URL, which holds either `last` (a length of time up to now) or `from` and `to`. */
export function readPeriod({ last = DEFAULT, from, to }: Params): Period {
  const [, count, unit = ''] = /^(\d+)([a-z])$/.exec(last) ?? [];
  const end = to ?? serverNow();
  const start = from ?? new Date(end).getTime() - Number(count) * Number(UNIT_SECONDS[unit]) * 1_000;
  // An invalid date is sent to the server unchanged, and the server refuses it.
  const toIso = (time: string | number): string => new Date(time).toJSON() ?? String(time);
  return { from: toIso(start), to: toIso(end) };
}

export function PeriodPicker(props: { params: Params; period: Period; onChange: (params: Params) => void }): VNode {
  const { params, period, onChange } = props;
  const { last = DEFAULT } = params;
  const isFixed = (params.from ?? params.to) !== undefined;
  const fix = (edge?: Partial<Period>): void => onChange({ ...period, ...edge, last: undefined });
  const choices = new Map(PRESETS).set(last, PRESETS.get(last) ?? say(`Last ${last}`, `최근 ${last}`));

  return (
    <div class="period">
      {isFixed && <DateField label={say('From', '시작')} instant={period.from} onTyped={(from) => fix({ from })} />}
      {isFixed && <DateField label={say('To', '끝')} instant={period.to} onTyped={(to) => fix({ to })} />}
      <select
        aria-label={say('Period', '기간')}
        value={isFixed ? 'fixed' : last}
        onChange={({ currentTarget: { value } }) =>
          value === 'fixed' ? fix() : onChange({ last: value, from: undefined, to: undefined })
        }
      >
        {[...choices].map(([name, title]) => (
          <option key={name} value={name}>
            {title}
          </option>
        ))}
        <option value="fixed">{say('From and to', '직접 지정')}</option>
      </select>
    </div>
  );
}

/**
 * An input for a date and time. Setting its value would discard half-typed input, so the value is set only when the new
 * instant did not come from this field.
 */
function DateField(props: { label: string; instant: string; onTyped: (instant: string) => void }): VNode {
  const field = useRef<HTMLInputElement>(null);
  const taken = useRef<string>();
  const typing = useRef<number>();
  const latest = useRef(props);
  latest.current = props;

  useEffect(() => {
    if (field.current && props.instant !== taken.current)
      field.current.value = localTime(props.instant).replace(' ', 'T');
    taken.current = props.instant;
  }, [props.instant]);
  useEffect(() => () => clearTimeout(typing.current), []);

  function take(): void {
    if (typing.current === undefined || !field.current?.validity.valid) return;
    clearTimeout(typing.current);
    typing.current = undefined;
    taken.current = new Date(field.current.value).toISOString();
    latest.current.onTyped(taken.current);
  }

  return (
    <input
      ref={field}
      type="datetime-local"
      step={1}
      min="1970-01-02T00:00"
      max="2200-01-01T00:00"
      required
      aria-label={props.label}
      onInput={() => {
        clearTimeout(typing.current);
        typing.current = setTimeout(take, TYPING_MS);
      }}
      onBlur={take}
      onKeyDown={({ key, currentTarget }) => key === 'Enter' && currentTarget.reportValidity() && take()}
    />
  );
}
