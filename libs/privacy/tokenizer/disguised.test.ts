import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { clipBetweenValues } from '#libs/base';
import { createTokenizer } from './tokenizer.ts';

const open = () => createTokenizer(Buffer.alloc(32, 7), 'thread');
const kinds = (text) => text.replace(/\[([A-Z]+)_[\da-f]{12}\]/g, '<$1>');
const shapeOf = (text) => kinds(open().tokenize(text));

describe.each(['\u001b', '\\u001b', '\\\\u001b', '\\x1b', '\\033', '\\e', '#033', '^[', '\u241b', ''])(
  'colour codes written with %j',
  (esc) => {
    test.each([
      ['~3mpassword~0m~2m=~0mhunter2x', 'hunter2x'],
      ['Authorization: ~32mBearer abcd1234efgh~0m', 'abcd1234'],
      ['~36mapi_key~0m=~35mzq81kd02~0m', 'zq81kd02'],
      ['key ~1;31msk-Ab12Cd34Ef56Gh78Ij90~0m', 'Ab12Cd34'],
      ['~34;1m"password"~0m~1;39m: ~0m~0;32m"swordfish"~0m', 'swordfish'],
      ['~33m비밀번호~0m: 달빛사과9', '달빛사과'],
      ['~36mphone~0m=4155552671', '4155552671'],
      ['from ~38;5;208m2001:db8::7~0m', '2001'],
      ['4111 ~1m1111~0m 1111 1111', '4111'],
      ['pass~01;31mword~0m: hunter2x', 'hunter2x'],
    ])('%s', (written, value) => {
      expect(shapeOf(written.replaceAll('~', `${esc}[`))).not.toContain(value);
    });

    test('an address has the token that it has without them', () => {
      const tokenizer = open();
      expect(tokenizer.tokenize(`to ${esc}[0mada@example.com`)).toBe(
        `to ${esc}[0m${tokenizer.tokenize('ada@example.com')}`,
      );
    });
  },
);

test('a coloured key names its value', () => {
  expect(Object.values(open().tokenizeValue({ '\u001b[3mpassword\u001b[0m': 'hunter2x' }))).toEqual(['[SECRET]']);
});

test.each([
  ['resident_registration_number', '1203153234567', '<RRN>'],
  ['residentRegistrationNumberOfTheLegalGuardian', '1203153234567', '<RRN>'],
  ['Resident registration number of the insured child', '1203153234567', '<RRN>'],
  ['주민등록번호_보호자_가족관계증명서_기준_입력값_원본_텍스트', '1203153234567', '<RRN>'],
  ['phone_number_for_delivery_notifications', '4155552671', '<PHONE>'],
  ['customerMobileNumberE164', '14155552671', '<PHONE>'],
  ['credit_card_primary_account_number', '9410123456789012', '<CARD>'],
  ['social_security_number_of_spouse', '078051120', '<SSN>'],
  ['DB_PASSWORD_PROD', 'hunter2x', '[SECRET]'],
  ['api_key_2', 'zq81kd02', '[SECRET]'],
  ['phone_verified_at', '1790000000', '1790000000'],
  ['telemetry_offset', '1790000000', '1790000000'],
  ['resident_registration_last_checked_at', '1703153234567', '1703153234567'],
  ['process_resident_memory_bytes', '1203153234567', '1203153234567'],
  ['order', '078051120', '078051120'],
])('under the label %s, %s reads %s', (label, value, shape) => {
  for (const gap of ['=', ': ', `${' '.repeat(24)}: `]) expect(shapeOf(label + gap + value)).toBe(label + gap + shape);
  expect(kinds(open().tokenizeValue({ [label]: value })[label])).toBe(shape);
});

test.each([
  ['078-05-1120, SSN 078 05 1120, ssn is 078051120', '<SSN>, SSN <SSN>, ssn is <SSN>'],
  ['GB82 WEST 1234 5698 7654 32 paid', '<IBAN> paid'],
  ['to DE89370400440532013000.', 'to <IBAN>.'],
  ['계좌fr14 2004 1010 0505 0001 3m02 606로', '계좌<IBAN>로'],
  ['NO93-8601-1117-947 MT84MALT011000012345MTLCAST001S', '<IBAN> <IBAN>'],
  ['iban: DE00370400440532013000', 'iban: <IBAN>'],
  ['2026-09-15 123-456-789 000-12-3456 DE00370400440532013000 rate[5m]', undefined],
  ['zone de89370400440532013000aabbccddee', undefined],
])('%s', (text, shape = text) => {
  expect(shapeOf(text)).toBe(shape);
});

test('text that is cut anywhere before it is tokenized keeps no part of a value', async () => {
  const values = [
    ['4111 1111 1111 1111', /4111|1111/],
    ['4111.1111.1111.1111', /4111/],
    ['４１１１ １１１１ １１１１ １１１１', /４１１１/],
    ['ada.quill@example.com', /quill/],
    ['+82 10-1234-5678', /1234/],
    ['900101-1234567', /900101/],
    ['DE89 3704 0044 0532 0130 00', /3704/],
    ['2001:db8:85a3::7', /db8/],
    ['(415) 555-2671', /415/],
    ['card:4111 1111 1111 1111', /4111/],
    ['password="correct horse battery"', /horse/],
  ];
  await fc.assert(
    fc.property(fc.constantFrom(...values), fc.integer({ min: 1, max: 50 }), ([value, part], max) => {
      expect(shapeOf(clipBetweenValues(`Paid with ${value} today, twice.`, max))).not.toMatch(part);
    }),
    { seed: 1, numRuns: 600 },
  );
});
