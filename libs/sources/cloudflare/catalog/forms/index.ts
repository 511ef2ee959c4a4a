// The subjects of forms. `datasets/` are measured. `resources/` and `products/` are listed.
import { datasets } from './datasets/index.ts';
import { products } from './products/index.ts';
import { resources } from './resources/index.ts';

export { readMeasureForm } from './measure/index.ts';

/** When a question fits several subjects and names none, the first wins. */
export const subjects = [...datasets, ...resources, ...products];
