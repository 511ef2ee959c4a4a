import { expect, test } from 'vitest';
import { catalogs } from '#libs/sources';
import { createMatcher } from '../matcher.ts';

const code = { type: 'string', pattern: '[A-Za-z0-9]{4}' };
const match = createMatcher(catalogs, [
  { name: 'room_state', phrases: ['room {code}', '{code} 방 상태', 'state of room {code}'], params: { code } },
  {
    name: 'outbox_events',
    phrases: ['{status} outbox events', '{status} outbox events in the last {window} hours', '아웃박스 최근 {limit}건'],
    params: {
      status: { type: 'enum', values: ['PENDING', 'DEAD_LETTER'] },
      window: { type: 'hours' },
      limit: { type: 'integer' },
    },
  },
  {
    name: 'player',
    phrases: ['player {who}', '{who} 전적', 'delete player {who}'],
    params: { who: { type: 'string' } },
  },
  { name: 'invoice', phrases: ['lookup {id}'], params: { id: { type: 'integer' } } },
  { name: 'receipt', phrases: ['lookup {id}', 'list zones'], params: { id: { type: 'string' } } },
]);

test.each([
  ['room A4BX', 'room_state', { code: 'A4BX' }],
  ['<@U0OPSBOT1> Could you show me ROOM  a4Bx, please? :pray:', 'room_state', { code: 'a4Bx' }],
  ["what's the state of room `A4BX`", 'room_state', { code: 'A4BX' }],
  ['room GAME', 'room_state', { code: 'GAME' }],
  ['A4BX방의 상태 좀 알려줘', 'room_state', { code: 'A4BX' }],
  ['A4BX 방상태는?', 'room_state', { code: 'A4BX' }],
  ['dead letter outbox events', 'outbox_events', { status: 'DEAD_LETTER' }],
  ['pending outbox events, last 2 days', 'outbox_events', { status: 'PENDING', window: 48 }],
  ['아웃박스 최근 20건 보여주세요', 'outbox_events', { limit: 20 }],
  ['player Kim.Lee@example.com', 'player', { who: 'Kim.Lee@example.com' }],
  ['player "Big Cat"', 'player', { who: 'Big Cat' }],
  ['player _kim_?', 'player', { who: '_kim_' }],
  ['player "Yahoo!"', 'player', { who: 'Yahoo!' }],
  ['홍길동 전적', 'player', { who: '홍길동' }],
])('"%s" fires %s', (text, name, params) => {
  expect(match(text).intent).toBe('read');
  expect(match(text).recipe).toEqual({ name, params });
});

test.each([
  ['a word is left over', 'room A4BX yesterday'],
  ['a second value', 'room A4BX and B5CY'],
  ['the pattern does not fit', 'room A4BX9'],
  ['an everyday word is no value', 'room list'],
  ['no such choice', 'failed outbox events'],
  ['a change', 'close room A4BX'],
  ['a change, though it is a phrase', 'delete player kim-7'],
  ['the last syllable may be a particle', '고양이 전적'],
  ['a sign would be cut from the end', 'player a2V5='],
  ['a sign would be cut from the start', 'player -kim7'],
  ['a sign may be the value’s or the sentence’s', 'player Yahoo!'],
  ['a character would be tidied', 'player kim²'],
  ['a number would lose its sign', '아웃박스 최근 -20건'],
  ['two team recipes fit', 'lookup 4711'],
  ['a built-in recipe fits too', 'list zones'],
])('nothing fires when %s', (_, text) => {
  expect(match(text).recipe).toBeUndefined();
});
