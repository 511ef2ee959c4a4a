// What a watch's read is about.
import { refusal } from '#libs/base';
import { checkForm, type Subject } from '#libs/forms';
import type { Form, WatchRead } from '#libs/messages';
import { catalogs } from '#libs/sources';
import { subjectsOf } from '#libs/sources/kit';
import { isTeamRecipe } from '#libs/team';

export const FIRST_LOOK = 'firstLook';

const SUBJECTS = subjectsOf(catalogs);

/** The form of a read, with its subject. Undefined for a program, and for a recipe that is no preset. */
export function formOf(read: WatchRead): { form: Form; subject: Subject } | undefined {
  return 'code' in read || !read.form ? undefined : checkForm(read.form, SUBJECTS);
}

/** The source of a form or a built-in recipe. What a program reads is known only once it has run. */
export function sourceOf(read: WatchRead): string | undefined {
  if ('code' in read || ('recipe' in read && isTeamRecipe(read.recipe.name))) return undefined;
  const catalog = catalogs.find(({ recipes, exports = [], subjects = [] }) =>
    'recipe' in read
      ? [...recipes, ...exports].some(({ name }) => name === read.recipe.name)
      : subjects.some(({ name }) => name === read.form.of),
  );
  if (catalog) return catalog.name;
  throw refusal('watch_not_a_read', {
    en: 'Only a question that reads something can be watched.',
    ko: '조회하는 질문만 감시할 수 있습니다.',
  });
}

/** The one zone or host that a read is about, if there is just one. */
export function aboutOf(read: WatchRead): string | undefined {
  const scope = 'code' in read ? undefined : read.form?.scope;
  return Array.isArray(scope) && scope.length === 1 ? scope[0] : undefined;
}
