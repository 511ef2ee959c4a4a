// The codes that Cloudflare gives a visitor's country. The names come from the runtime's own locale data.
import type { Language, Phrase } from '#libs/base';

export const COUNTRY_NAMES = {
  en: new Intl.DisplayNames('en', { type: 'region', fallback: 'none' }),
  ko: new Intl.DisplayNames('ko', { type: 'region', fallback: 'none' }),
};

/** Codes that the locale data names, but that Cloudflare never gives a visitor. */
const NOT_COUNTRIES = new Set('AC CP CQ DG EA EU EZ IC QO TA UN XA XB ZZ'.split(' '));
const LETTERS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ'.split('');

export const ISO_CODES = LETTERS.flatMap((first) => LETTERS.map((second) => first + second)).filter(
  // A retired code, such as SU, has the name of its successor.
  (code) => COUNTRY_NAMES.en.of(code) && !NOT_COUNTRIES.has(code) && new Intl.Locale(`und-${code}`).region === code,
);

/** `T1` is Tor, and `XX` is an address whose country is not known. */
export const isCountry = (code: string): boolean => [...ISO_CODES, 'T1', 'XX'].includes(code);

export function sayCountry(code: string): Phrase {
  const said = (language: Language): string =>
    ISO_CODES.includes(code) ? `${COUNTRY_NAMES[language].of(code)} (${code})` : code === 'T1' ? 'Tor (T1)' : code;
  return { en: said('en'), ko: said('ko') };
}
