// The subjects of forms. `datasets/` are measured. `resources/` and `products/` are listed. `reports/` are fixed analyses.
import { datasets } from './datasets/index.ts';
import { products } from './products/index.ts';
import { reports } from './reports/index.ts';
import { resources } from './resources/index.ts';

export { readMeasureForm } from './measure/index.ts';

/** When a question fits several subjects and names none, the first wins. */
export const subjects = [...datasets, ...resources, ...products, ...reports];
