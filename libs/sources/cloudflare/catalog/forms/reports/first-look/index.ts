// The first look: whether anything is unusual, since when, where, and what changed before it.
import { defineReport } from '#libs/sources/kit';
import type { CloudflareApi } from '../../../api.ts';
import { partsFor } from './parts.ts';
import { readFirstLook } from './read.ts';
import { ALL_WELL, COMPLAINTS, FILLER, PARTS, SUBJECT, UNANSWERED } from './words.ts';

export const firstLook = defineReport<CloudflareApi>({
  name: 'firstLook',
  ...SUBJECT,
  topics: ['analytics'],
  scope: 'zone',
  takesWindow: true,
  fields: {
    ...PARTS,
    zone: { en: 'zone, domain, sites, websites', ko: '존, 도메인, 사이트들, (여러|어느|어떤|전체|모든) 사이트' },
  },
  names: COMPLAINTS,
  phrases: ALL_WELL,
  filler: FILLER,
  unanswered: UNANSWERED,
  partsFor,
  examples: [
    { en: "what's wrong with example.com?", ko: 'example.com 무슨 문제 있어?' },
    { en: 'is everything ok?', ko: '주말 동안 문제 있었던 존?' },
    { en: '5xx spike on api.example.com', ko: 'www.example.com 사이트 느려요' },
    { en: 'are we under attack?', ko: 'example.com 5xx 언제부터 늘었어?' },
  ],
  read: readFirstLook,
});
