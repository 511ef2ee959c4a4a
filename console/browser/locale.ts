export const language = navigator.language.startsWith('ko') ? 'ko' : 'en';
export const { timeZone } = Intl.DateTimeFormat().resolvedOptions();

/** The page's own words follow the browser's language. An answer follows its question's. */
export const say = (en: string, ko: string): string => ({ en, ko })[language];

/** `2026-09-15 10:00:30`, in the browser's zone. Swedish is the locale that writes ISO dates. */
export const localTime = (instant: string | number): string => new Date(instant).toLocaleString('sv');
