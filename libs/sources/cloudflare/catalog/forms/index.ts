// The subjects of forms. `datasets/` are measured. `resources/` and `products/` are listed. `reports/` are fixed analyses.
// `conversation/` has what they mean after one another.
import { LINKS } from './conversation/links.ts';
import { FOLLOW_UPS } from './conversation/words.ts';
import { datasets } from './datasets/index.ts';
import { products } from './products/index.ts';
import { reports } from './reports/index.ts';
import { resources } from './resources/index.ts';

export { readMeasureForm } from './measure/index.ts';

/** When a question fits several subjects and names none, the first wins. */
export const subjects = [...datasets, ...resources, ...products, ...reports].map((subject) => ({
  ...subject,
  followUps: FOLLOW_UPS[subject.name],
  sameThings: LINKS[subject.name],
}));
