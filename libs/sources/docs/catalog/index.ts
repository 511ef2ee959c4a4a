import { z } from 'zod';
import type { Catalog, AllInstances, Knowledge } from '#libs/sources/kit';
import type { DocsApi } from './api.ts';
import { cite } from './citation.ts';
import { findRunbook } from './find-runbook.ts';
import { phrasing, quote } from './phrasing.ts';

const knowledge: Knowledge = {
  common: `# Runbooks and past tickets
docs.search(words,{limit:3}) → {pages:[{id,title,excerpt}]}; docs.fetch(id) → {title,text}`,
  sheets: {
    runbooks: `For a symptom, put docs.search in your first program to find similar cases. It matches words, so give the symptom in both English and Korean: 'room stuck 방 멈춤'. A page is a lead, never evidence of what is happening now. If one fits the data, name its id and its remedy.`,
  },
};

export const catalog: Catalog<AllInstances<DocsApi>> = {
  name: 'docs',
  title: 'Runbooks',
  grantedByDefault: false,
  variables: { read: ['RUNBOOKS_DIR'], write: [] },
  policy: z.strictObject({}),
  recipes: [findRunbook],
  knowledge,
  phrasing,
  quote,
  cite,
};
