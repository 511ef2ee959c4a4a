import { LRUCache } from 'lru-cache';
import type { Language } from '#libs/base';
import type { Host } from '../guest/host.ts';

const LOCALES: Record<Language, string> = { en: 'en-US', ko: 'ko-KR' };

type FormatterSpec = [kind: string, locales: string[], options: Record<string, unknown> | null];

/** Formatters are slow to make and hold no state, so runs share them. */
const formatters = new LRUCache<string, object>({ max: 200 });

/** The engine has no locale data, so `Intl` and `toLocale*` are answered here, with the asker's defaults. */
export function createLocale(language: Language, timeZone: string): Pick<Host, 'format' | 'compare' | 'changeCase'> {
  const withDefaults = (spec: string): FormatterSpec => {
    const [kind, locales, options] = JSON.parse(spec) as FormatterSpec;
    return [kind, [...locales, LOCALES[language]], { timeZone, ...options }];
  };

  const formatter = (spec: string): object => {
    const key = `${language} ${timeZone} ${spec}`;
    const known = formatters.get(key);
    if (known) return known;
    const [kind, ...settings] = withDefaults(spec);
    const made = new (Reflect.get(Intl, kind) as new (...args: unknown[]) => object)(...settings);
    formatters.set(key, made);
    return made;
  };

  return {
    format(spec, method, ...args) {
      const result = invoke(formatter(spec), method, args);
      // `input` is dropped, because each segment would otherwise carry its own copy of the whole text.
      if (method === 'segment') return Array.from(result as Intl.Segments, ({ input: _input, ...segment }) => segment);
      return result;
    },
    compare: (spec, a, b) => (formatter(spec) as Intl.Collator).compare(a, b),
    changeCase(spec, text) {
      const [method, locales] = withDefaults(spec);
      return invoke(Object(text), method, [locales]) as string;
    },
  };
}

function invoke(target: unknown, method: string, args: unknown[]): unknown {
  return Reflect.apply(Reflect.get(target as object, method) as () => unknown, target, args);
}
