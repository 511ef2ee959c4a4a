// The fields that several products share.
import type { Field } from '#libs/forms';
import type { FieldValue, ListedField } from '#libs/sources/kit';
import type { CloudflareApi } from '../../api.ts';

export type ProductField<Thing> = ListedField<CloudflareApi, Thing>;

export const ACCOUNT: ProductField<{ account: string }> = {
  en: 'account name',
  ko: '계정 이름, 계정명',
  read: ({ account }) => account,
};

export const NAME: ProductField<{ name: string }> = {
  en: 'name, named, called',
  ko: '이름',
  literals: ['name'],
  read: ({ name }) => name,
};

export const ENABLED: ProductField<{ enabled: boolean }> = {
  en: 'enabled, active, in force, running, in effect',
  ko: '사용 여부, 활성 여부, 활성화 여부, 활성, 활성화',
  type: 'flag',
  read: ({ enabled }) => enabled,
};

export const CREATED: ProductField<{ created_on: string | null }> = {
  en: 'created, creation (date|time), created (at|on), added, creation, date created',
  ko: `생성일, 생성 (시각|날짜|일시), 생성된, 만든, 만들어진, 추가된, 생성됐~, 생성했~, 생성한, 만들었~, 만들어졌~,
    추가됐~, 추가한`,
  type: 'time',
  read: ({ created_on }) => created_on,
};

export const MODIFIED: ProductField<{ modified_on: string | null }> = {
  en: `last modified, modified, (last|) (updated|edited), last (update|edit),
    (modification|modified|update) (date|time)`,
  ko: `수정일, (마지막|최종) 수정(일|), 수정 (시각|날짜), 업데이트된, 수정된, 수정됐~, 업데이트됐~,
    (마지막|최종) 업데이트, 업데이트 (날짜|일시)`,
  type: 'time',
  read: ({ modified_on }) => modified_on,
};

export const TIME = {
  en: 'time, when, what time, timestamp, date',
  ko: '시각, 언제, 몇 시, 일시, 날짜, 언젠지, 시간',
  type: 'time',
} satisfies Field;

/** Makes an `isException` for the given values. */
export function among(...exceptions: FieldValue[]): (value: FieldValue) => boolean {
  return (value) => exceptions.includes(value);
}
