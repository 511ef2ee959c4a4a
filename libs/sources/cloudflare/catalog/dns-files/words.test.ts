import { expect, test } from 'vitest';
import { createCommandMatcher, typedText } from '#libs/understanding';
import { findPaste } from './paste.ts';
import { exportCommands, importCommand, importOrder } from './words.ts';

const [csv, bind] = exportCommands;
const match = createCommandMatcher([importCommand, csv, bind]);
const matchOrder = createCommandMatcher([importOrder]);

test.each([
  [importCommand, 'please import the attached zone file into example.com'],
  [importCommand, 'Can you add the records in this CSV to the example.com zone?'],
  [importCommand, 'import into `example.com`'],
  [importCommand, 'example.com에 첨부한 CSV 파일 레코드 전부 추가해 주세요'],
  [importCommand, '이 존 파일을 example.com으로 가져와줘'],
  [importCommand, 'import records.csv into example.com'],
  [importCommand, 'example.com 존 파일인데 이거 등록해줘'],
  [bind, 'create a zone file for example.com'],
  [bind, 'example.com 존 파일 만들어줘'],
  [bind, 'give me the zone file for example.com'],
  [bind, "back up example.com's DNS records"],
  [bind, 'example.com DNS 레코드 BIND 형식으로 내보내줘'],
  [csv, 'export all DNS records of example.com to csv'],
  [csv, 'example.com 레코드 엑셀로 뽑아줘'],
])('reads request %#', (command, text) => {
  expect(match(text)).toEqual({ command, values: { zone: 'example.com' } });
});

test.each(['add these to example.com', '이거 example.com에 넣어줘', 'example.com에 등록'])(
  'reads %j as an import only with a file',
  (text) => {
    expect([match(text), matchOrder(text)?.values]).toEqual([undefined, { zone: 'example.com' }]);
  },
);

test.each([
  'import this into example.com except the MX records',
  'import this into example.com and example.org',
  'import this into example.com tomorrow',
  "don't import this",
  'did you import this into example.com?',
  '이 파일 example.com에 등록했어?',
  '이 파일 example.com에 등록하지 마',
  'example.com MX records as CSV',
  'example.com traffic as CSV',
  'example.com csv',
  'DNS records of backup.example.com',
  'export all zones as csv',
  'bind it to cdn.example.com',
  'example.com 존 설정 csv로 뽑아줘',
])('leaves %j alone', (text) => expect(match(text) ?? matchOrder(text)).toBeUndefined());

const ORDER = 'import this into example.com';
const LINES = 'www 300 IN A 192.0.2.1\n\tAAAA 2001:db8::1';

test.each([
  `${ORDER}\n${LINES}`,
  `${ORDER}:\n\n${LINES}`,
  `${LINES}\n\n${ORDER}`,
  `${ORDER} \`\`\`${LINES}\`\`\``,
  `\`\`\`bind\n${LINES}\n\`\`\`\n${ORDER}`,
])('parts the words from the paste in %j', (message) => {
  const { words, text } = findPaste(message);
  expect([words, text.trim()]).toEqual([ORDER, LINES]);
});

test('gets back what Slack rewrote in a paste', () => {
  const received = `import into <http://example.com|example.com>\n_dmarc TXT "rua=mailto:<mailto:a@example.com|a@example.com> &amp; &lt;b&gt;"\nwww CNAME <http://pages.dev|pages.dev>.`;
  expect(findPaste(typedText(received))).toEqual({
    words: 'import into example.com',
    text: '_dmarc TXT "rua=mailto:a@example.com & <b>"\nwww CNAME pages.dev.',
  });
});

test('keeps a file out of the words of any message, and leaves a question about a record alone', () => {
  expect(findPaste('is this right?\n```$TTL 300\nwww A 192.0.2.1```').words).toBe('is this right?');
  expect(findPaste('is this right?\nname,type,value\nwww,A,192.0.2.1').words).toBe('');
  expect(findPaste('import all but the first\nwww A 192.0.2.1').words).toBe('');
  expect(findPaste('why is this not proxied?\nwww 300 IN A 192.0.2.1')).toBeUndefined();
  expect(findPaste('add these to example.com:\nwww -> 192.0.2.1\napi -> 192.0.2.2')).toBeUndefined();
});
