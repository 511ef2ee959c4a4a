// The words for each country.
import type { Language, Phrase } from '#libs/base';
import { COUNTRY_NAMES, ISO_CODES, sayCountry } from '../../countries.ts';
import type { Dimension, Value } from './declaration.ts';

/** Codes that mean something else in a question, even in capitals. */
const TAKEN = new Set('AI AM AS BY CC CF CD DO GB HR ID IE IO IS LB ME MS MX NO PM PR PS QA SO TO UA VM'.split(' '));
/** Korean names that are also everyday words. They count only with the word for a country after them. */
const EVERYDAY = new Set([
  '가나',
  '가봉',
  '건지',
  '기니',
  '말리',
  '오만',
  '수단',
  '저지',
  '차드',
  '토고',
  '조지아',
  '이란',
]);

const ALIASES: Record<string, Partial<Phrase>> = {
  AE: { en: 'UAE, emirates' },
  AU: { en: 'australian', ko: '호주' },
  BR: { en: 'brazilian' },
  CA: { en: 'canadian' },
  CD: { en: 'DR Congo, DRC' },
  CI: { en: 'ivory coast' },
  CN: { en: 'chinese, mainland china', ko: '중국 본토, 중국발' },
  CZ: { en: 'czech republic' },
  DE: { en: 'german' },
  FR: { en: 'french' },
  GB: { en: 'UK, britain, great britain, british' },
  HK: { en: 'hong kong', ko: '홍콩' },
  ID: { en: 'indonesian', ko: '인니' },
  IN: { en: 'indian' },
  IR: { ko: '이란발' },
  JP: { en: 'japanese', ko: '일본발' },
  KP: { en: 'DPRK, north korean' },
  KR: { en: 'korea, korean, republic of korea', ko: '한국, 남한, 국내, 우리나라' },
  MM: { en: 'myanmar, burma' },
  MO: { en: 'macao, macau', ko: '마카오' },
  NL: { en: 'holland, dutch' },
  RU: { en: 'russian', ko: '러시아발' },
  TR: { en: 'turkey, turkiye', ko: '터키' },
  TW: { en: 'taiwanese', ko: '타이완' },
  US: {
    en: 'USA, the us, us (user|visitor|customer|traffic), america, american, united states of america',
    ko: '미국발',
  },
  VN: { en: 'viet nam, vietnamese' },
  ZA: { ko: '남아공' },
};

function nameIn(code: string, language: Language): string {
  // Brackets and commas have a meaning in a list of words.
  const name = (COUNTRY_NAMES[language].of(code) ?? code).replace(/\s*\(.*?\)|,| SAR China/g, '');
  return EVERYDAY.has(name) ? `${name} 국가` : name;
}

function country(code: string): Value {
  const { en, ko } = ALIASES[code] ?? {};
  return {
    en: [nameIn(code, 'en'), en, !TAKEN.has(code) && `^${code}`].filter(Boolean).join(', '),
    ko: [nameIn(code, 'ko'), ko].filter(Boolean).join(', '),
  };
}

export const countryDimension: Dimension = {
  column: 'clientCountryName',
  en: 'country, countries, client country, source country, geo, geography, nation, where from',
  ko: '국가, 나라, 국적, 접속 국가, 출발 국가, 어느 나라',
  values: {
    ...Object.fromEntries(ISO_CODES.map((code) => [code, country(code)])),
    T1: { en: 'Tor, tor network, tor exit node', ko: '토르' },
    XX: { en: 'unknown country', ko: '국가 불명' },
  },
  say: sayCountry,
};
