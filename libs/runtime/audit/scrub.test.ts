import { expect, test } from 'vitest';
import { createTokenizer } from '#libs/privacy';
import { catalogs } from '#libs/sources';
import { scrubAuditDetail } from './scrub.ts';

const OWN_SECRET = 'the-token-of-this-service';
const tokenizer = () => createTokenizer(Buffer.alloc(32), 'test', [OWN_SECRET]);

/** The step as a write event and a plan event hold it, once the audit service has scanned each again. */
function stored(action, before, after) {
  const [write, plan] = [{ action, diff: { before, after } }, { diff: [{ action, before, after }] }].map((detail) =>
    scrubAuditDetail(scrubAuditDetail(detail, tokenizer(), catalogs), tokenizer(), catalogs),
  );
  expect(plan.diff).toEqual([{ action, ...write.diff }]);
  return write.diff;
}

test.each([
  { type: 'A', name: 'www.example.com', content: '198.51.100.23' },
  { type: 'AAAA', name: 'www.example.com', content: '2001:db8::23' },
  { type: 'TXT', name: '_dmarc.example.com', content: 'v=DMARC1; p=reject; rua=mailto:reports@example.com' },
  { type: 'TXT', name: 'example.com', content: 'v=spf1 ip4:198.51.100.0/24 -all' },
  { type: 'TXT', name: '_verify.example.com', content: 'token=9f8e7d6c5b4a39281706f5e4d3c2b1a0' },
  { type: 'CAA', name: 'example.com', data: { flags: 0, tag: 'iodef', value: 'mailto:security@example.com' } },
])('the content of a DNS record stays exact: %j', (record) => {
  expect(stored('dns:createRecord', null, record)).toEqual({ before: null, after: record });
  expect(stored('dns:updateRecord', record, record)).toEqual({ before: record, after: record });
});

test.each([
  ['waf:updateRules', { expression: 'ip.src eq 203.0.113.77' }],
  ['waf:updateRules', { expression: 'ip.src in {203.0.113.77 2001:db8::77}', description: 'Block 203.0.113.77' }],
  ['cache:purgeUrls', { files: ['https://example.com/a?ip=203.0.113.77'] }],
  ['github:createIssue', { title: 'Abuse', body: ['From 203.0.113.77'] }],
  ['mcp:callTool', { name: 'ban', content: '203.0.113.77' }],
  ['dns:createRecord', { content: '192.0.2.1', comment: 'For 203.0.113.77', tags: ['by:203.0.113.77'] }],
  ['no:suchAction', { content: '203.0.113.77' }],
])("a visitor's address is a token in %s: %j", (action, fields) => {
  const text = JSON.stringify(stored(action, fields, fields));
  expect(text).toContain('[IP_');
  expect(text).not.toMatch(/203\.0\.113\.77|db8::77/);
});

test('a credential is removed even from a public field', () => {
  expect(JSON.stringify(stored('dns:createRecord', null, { content: OWN_SECRET }))).not.toContain(OWN_SECRET);
});
