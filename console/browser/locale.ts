export const language = navigator.language.startsWith('ko') ? 'ko' : 'en';
export const { timeZone } = Intl.DateTimeFormat().resolvedOptions();

/** Picks the page's own text in the browser's language. An answer is in the language of its question instead. */
export const say = (en: string, ko: string): string => ({ en, ko })[language];

/** Formats a time as `2026-09-15 10:00:30` in the browser's zone. The Swedish locale is used for its ISO dates. */
export const localTime = (instant: string | number): string => new Date(instant).toLocaleString('sv');
