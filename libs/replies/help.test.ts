import { expect, test } from 'vitest';
import { catalogs } from '#libs/sources';
import { help } from './help.ts';
import { replyWithoutModel } from './without-model.ts';

const cloudflare = catalogs.find(({ name }) => name === 'cloudflare');
const request = { asker: { sources: ['*'] }, language: 'en' };

test('help opens with the sources, and names the team’s own phrases as such after them', () => {
  const team = [{ phrases: ['dead letters'] }];
  const { paragraphs } = help({ sources: [cloudflare], team, writable: [], policy: {}, hasModel: false }, 'en');
  expect(paragraphs[0]).toContain('list zones');
  expect(paragraphs).toContain('Your team’s own:\n• dead letters');
});

test('a suggestion is for the default zone when none is named, and never of a source that is off', () => {
  const asked = {
    request,
    nearest: ['ssl.mode'],
    defaults: { zone: 'example.org' },
    granted: [{ catalog: cloudflare }],
  };
  expect(replyWithoutModel(asked).answer.paragraphs[0]).toContain('• ssl mode example.org');
  expect(replyWithoutModel({ ...asked, granted: [] }).answer.paragraphs.join()).not.toContain('•');
});
