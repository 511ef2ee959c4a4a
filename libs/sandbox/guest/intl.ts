// QuickJS has no `Intl` and no locale data, so these stand-ins pass each call on to the runner.
import { define, host } from './host.ts';

const RANGES = ['formatRange', 'formatRangeToParts'];
const METHODS = {
  Collator: [],
  DateTimeFormat: ['format', 'formatToParts', ...RANGES],
  DisplayNames: ['of'],
  DurationFormat: ['format', 'formatToParts'],
  ListFormat: ['format', 'formatToParts'],
  NumberFormat: ['format', 'formatToParts', ...RANGES],
  PluralRules: ['select', 'selectRange'],
  RelativeTimeFormat: ['format', 'formatToParts'],
  Segmenter: ['segment'],
};

function formatterSpec(kind: string, locales: unknown, options: unknown): string {
  return JSON.stringify([kind, locales === undefined ? [] : [locales].flat(), options]);
}

function plain(value: unknown): unknown {
  if (value instanceof Date) return value.getTime();
  return typeof value === 'object' && value !== null && Symbol.iterator in value ? [...(value as unknown[])] : value;
}

/** Builds a stand-in for one `Intl` class. Its methods are bound, since programs pass `format` and `compare` around. */
function intlClass(kind: string, methods: string[]): unknown {
  return function Formatter(locales?: unknown, options?: unknown): object {
    const spec = formatterSpec(kind, locales, options);
    const formatter = Object.create(Formatter.prototype as object) as object;
    for (const method of [...methods, 'resolvedOptions']) {
      define(formatter, {
        // A missing date is filled in here, because the host would use the real time instead of the run's fixed time.
        [method]: (first: unknown = kind === 'DateTimeFormat' ? Date.now() : undefined, second?: unknown) =>
          host.format(spec, method, plain(first), plain(second)),
      });
    }
    if (kind === 'Collator') define(formatter, { compare: (a: unknown, b: unknown) => compare(spec, a, b) });
    // Bad options throw now, as they do in a real constructor.
    host.format(spec, 'resolvedOptions');
    return formatter;
  };
}

const DEFAULT_COLLATOR = formatterSpec('Collator', undefined, undefined);
/** In English and Korean, names of these characters sort by code point. So most sorts of names need no host call. */
const PLAIN_NAME = /^[a-z\d.-]*$/;

function compare(spec: string, first: unknown, second: unknown): number {
  const a = String(first);
  const b = String(second);
  if (a === b) return 0;
  if (spec === DEFAULT_COLLATOR && PLAIN_NAME.test(a + b)) return a < b ? -1 : 1;
  return host.compare(spec, a, b);
}

const DATE_PARTS = ['weekday', 'year', 'month', 'day', 'dateStyle'];
const TIME_PARTS = ['dayPeriod', 'hour', 'minute', 'second', 'fractionalSecondDigits', 'timeStyle'];
const DATE = { year: 'numeric', month: 'numeric', day: 'numeric' };
const TIME = { hour: 'numeric', minute: 'numeric', second: 'numeric' };

/**
 * Builds a `toLocale*String` method for dates. It shows `defaults` unless the options name one of `parts`. It uses
 * `DateTimeFormat`, because the host's own `toLocale*String` methods cannot reuse a formatter.
 */
function dateMethod(parts: string[], defaults: object): unknown {
  return function (this: Date, locales?: unknown, options: Record<string, unknown> = {}): unknown {
    if (Number.isNaN(this.getTime())) return 'Invalid Date';
    const shown = parts.some((part) => options[part] !== undefined) ? options : { ...options, ...defaults };
    return host.format(formatterSpec('DateTimeFormat', locales, shown), 'format', this.getTime());
  };
}

define(Date.prototype, {
  toLocaleString: dateMethod([...DATE_PARTS, ...TIME_PARTS], { ...DATE, ...TIME }),
  toLocaleDateString: dateMethod(DATE_PARTS, DATE),
  toLocaleTimeString: dateMethod(TIME_PARTS, TIME),
});

for (const method of ['toLocaleLowerCase', 'toLocaleUpperCase']) {
  define(String.prototype, {
    [method](this: string, locales?: unknown) {
      return host.changeCase(formatterSpec(method, locales, undefined), this);
    },
  });
}

for (const prototype of [Number.prototype, BigInt.prototype]) {
  define(prototype, {
    toLocaleString(this: number | bigint, locales?: unknown, options?: unknown) {
      return host.format(formatterSpec('NumberFormat', locales, options), 'format', this.valueOf());
    },
  });
}

define(String.prototype, {
  localeCompare(this: string, other: unknown, locales?: unknown, options?: unknown) {
    const isDefault = locales === undefined && options === undefined;
    return compare(isDefault ? DEFAULT_COLLATOR : formatterSpec('Collator', locales, options), this, other);
  },
});

define(Array.prototype, {
  toLocaleString(this: (Date | null | undefined)[], ...settings: []) {
    return this.map((item) => item?.toLocaleString(...settings)).join(',');
  },
});

define(globalThis, {
  Intl: Object.fromEntries(Object.entries(METHODS).map(([kind, methods]) => [kind, intlClass(kind, methods)])),
});
