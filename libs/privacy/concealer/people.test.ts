import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { createPeople } from './people.ts';

function read(json, path = [], open = []) {
  const people = createPeople((_, kind) => `<${kind}>`, open);
  people.mark(json, path);
  return people;
}
const shown = (json, path, open) => read(json, path, open).hide(json);

test.each([
  'full_name',
  'fullName',
  'First Name',
  'LAST_NAME',
  'surname',
  'cardholder',
  'card_holder_name',
  'name_on_card',
  'billing_first_name',
  'customer_name',
  'recipientName',
  'shipping.name',
  'customer.display_name',
  'user.name.first',
  'customers.name',
  '고객명',
  '수령인',
  '구매자',
  'full_name_kana',
  'emergency_contact',
  'shipping[name]',
])('%s holds a name', (path) => {
  expect(shown('Ada Quill', path.split('.'))).toBe('<NAME>');
});

test.each([
  'street',
  'shipping.street',
  'streetAddress',
  'address_line_2',
  'billing.address.line1',
  'shipping_address',
  'address',
  'customer_address',
  'addressLines',
  'ship_to',
  '배송지',
  '도로명주소',
])('%s holds an address', (path) => {
  expect(shown('12 Elm Row', path.split('.'))).toBe('<ADDRESS>');
});

test.each([
  ['name', 'Blue Kettle'],
  ['products.name', 'Blue Kettle'],
  ['customers.plan_name', 'Gold Plan'],
  ['consumers.name', 'worker one'],
  ['user_name', 'deploy'],
  ['hostname', 'api one'],
  ['file_name', 'Annual Report'],
  ['placeholder', 'Type here'],
  ['shipping.city', 'New Haven'],
  ['shipping.carrier', 'Post Office'],
  ['repository.full_name', 'acme/shop'],
  ['address', 'db.internal:5432'],
  ['email_address', 'none'],
  ['ip_address', 'not set'],
  ['job.full_name', 'nightly / build'],
  ['full_name', 'N/A'],
])('%s leaves %j readable', (path, value) => {
  expect(shown(value, path.split('.'))).toBe(value);
});

test('keys are read inside JSON text, JSON that was cut, and log lines', () => {
  const lines = [
    '{"order":7,"shipping":{"name":"Jos\\u00e9 Quill","city":"Leeds"},"cardholder":"Jos\\u00e9 Quill"}',
    '{"id":12345678901234567890,"full_name":"Bo Larch","note":"cut sho',
    'level=info customer_name="Cy Fenn" street=\'3 Ash Way\' status=paid',
    'Order(id=7, fullName=Di Moss, total=12)',
    '\u001b[3mfull_name\u001b[0m\u001b[2m=\u001b[0m"\u001b[32mEd Vale\u001b[0m"',
  ];
  expect(shown(lines)).toEqual([
    '{"order":7,"shipping":{"name":"<NAME>","city":"Leeds"},"cardholder":"<NAME>"}',
    '{"id":12345678901234567890,"full_name":"<NAME>","note":"cut sho',
    'level=info customer_name="<NAME>" street=\'<ADDRESS>\' status=paid',
    'Order(id=7, fullName=<NAME>, total=12)',
    '\u001b[3mfull_name\u001b[0m\u001b[2m=\u001b[0m"\u001b[32m<NAME>\u001b[0m"',
  ]);
});

test.each([
  '<ns:FullName lang="en">Ada Quill</ns:FullName>',
  '{:full_name=>"Ada Quill"}',
  'Parameters: {"cardholder" => "Ada Quill"}',
  'id=7&shipping[name]=Ada+Quill&x=1',
  { attributes: [{ key: 'customer.name', value: 'Ada Quill' }] },
  [{ name: 'last_name', value: 'Quill' }],
])('a key is read in %j', (json) => {
  expect(JSON.stringify(shown(json))).toContain('<NAME>');
  expect(JSON.stringify(shown(json))).not.toContain('Quill');
});

test('a value is found again wherever a program has put it', () => {
  const people = read([
    { full_name: "Ada O'Quill", street: '12 Elm Row\nLeeds' },
    { 성명: '홍길동' },
    { first_name: 'Will' },
  ]);
  expect(
    people.hide({
      headline: "ADA O'QUILL of 12 Elm Row will pay; 홍길동님과 Will, not William.",
      "Ada O'Quill": 3,
      split: ['Ada', "o'quill"],
      json: JSON.stringify('12 Elm Row\nLeeds'),
    }),
  ).toEqual({
    headline: '<NAME> of <ADDRESS> will pay; <NAME>님과 <NAME>, not William.',
    '<NAME>': 3,
    split: ['<NAME>', '<NAME>'],
    json: '"<ADDRESS>"',
  });
});

test('a very short name is hidden only where it stands alone, and a token is never taken apart', () => {
  const people = read([{ last_name: '이' }, { first_name: 'Al' }, { full_name: 'Name' }]);
  const left = ['이 존은 정상입니다', 'Al dente', '[NAME_3f9a1c0b77de]'];
  expect(people.hide(['이', 'Al', ...left])).toEqual(['<NAME>', '<NAME>', ...left]);
});

test('the policy opens a key, or the end of a path', () => {
  const row = { street: '1 Mill Lane', fullName: 'Ada Quill' };
  expect(shown(row, ['stores'], ['stores.street'])).toEqual({ ...row, fullName: '<NAME>' });
  expect(shown(row, ['homes'], ['stores.street', 'full_name'])).toEqual({ ...row, street: '<ADDRESS>' });
});

test('no name survives in a sentence, and putting the values back gives the same text', async () => {
  const name = fc.stringMatching(/^[A-Z][a-z]{2,8} [A-Z][a-z'-]{1,8}[a-z]$|^[가-힣]{2,4}$/);
  const around = fc.constantFrom('', ' ', '"', '(', ': ', '\n', ', ', '.');
  await fc.assert(
    fc.property(fc.array(fc.tuple(name, around, around), { minLength: 1 }), (parts) => {
      const values = [];
      const people = createPeople((value) => `<${values.push(value) - 1}>`);
      people.mark(parts.map(([full_name]) => ({ full_name })));
      const text = parts.map(([value, before, after]) => before + value + after).join(' ');
      const hidden = people.hide(text);
      expect(hidden).not.toMatch(/\p{L}/u);
      expect(hidden.replaceAll(/<(\d+)>/g, (_, index) => values[index])).toBe(text);
    }),
    { seed: 1 },
  );
});
