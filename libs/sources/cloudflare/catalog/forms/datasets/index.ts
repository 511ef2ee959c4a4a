import type { Dataset } from '#libs/forms';

export const datasets: Dataset[] = [];
