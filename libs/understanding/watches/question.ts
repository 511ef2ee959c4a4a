// Gives what is left of a watch's words to the rules that read questions.
import type { Subject } from '#libs/forms';
import type { Form, RecipeCall } from '#libs/messages';
import type { Matcher } from '../matcher.ts';
import type { PreviousTurn } from '../recipes/follow-ups.ts';
import { pattern, wordsOf, type Sentence } from './sentence.ts';

export interface Question {
  form: Form;
  subject: Subject;
  /** Set when the words only point at the conversation's last answer. */
  isPointer: boolean;
}

export interface Questions {
  /** Reads the words as a form. With `hint`, such as "rate", that word is added to them. */
  form(sentence: Sentence, hint?: string): Question | undefined;
  /** Reads the words as a recipe that no form expresses. */
  recipe(sentence: Sentence): RecipeCall | undefined;
  isOrder(sentence: Sentence): boolean;
  previous: () => PreviousTurn | undefined;
  subjects: Subject[];
}

const POINTER = pattern`^(?:(?:it|they|them|these|those|the same(?: thing)?|(?:this|that|the)(?: (?:one|check|report|list|answer|number|table|query|results?))?)|
  (?:이거|그거|이걸|그걸|이것|그것|이게|그게|저거|요거|이대로|이렇게|이런 ?거|[이그] ?(?:체크|리포트|내용|결과|표|목록|값|수치|숫자))[을를이가]?)?$`;

/**
 * Words of a schedule, a condition or an addressee. If one is still there, the watch was not wholly understood, though the
 * rules for questions might pass over it as a reason or as filler.
 */
const UNEXPLAINED = pattern`\b(?:if|when|whenever|unless|until|while|during|every|otherwise|again|tomorrow|tonight|remind|[ap]m|
  ping|notify|alert|email (?:me|it|us)|business hours|weekends?|weekdays?|starting|opinion|think|important|worth|interesting)\b|\d[ap]m\b|(?<!\w)[@#]\w|
  [가-힣](?<![화측표전])면(?![가-힣])|마다|매[일주달월]|격[주일월]|까지|내일|주말|평일|한테|에게|온콜|의견|중요한|알려|보내`;

export const isPointer = (sentence: Sentence): boolean => POINTER.test(wordsOf(sentence));

export function createQuestions(matcher: Matcher, subjects: Subject[], previous: Questions['previous']): Questions {
  const classify = (words: string): ReturnType<Matcher> => matcher(words, previous(), { isFormPreferred: true });

  function asQuestion(form: Form | undefined, isPointer: boolean): Question | undefined {
    const subject = subjects.find(({ name }) => name === form?.of);
    return form && subject && { form, subject, isPointer };
  }

  return {
    previous,
    subjects,
    form(sentence, hint) {
      if (isPointer(sentence)) return hint ? undefined : asQuestion(previous()?.form, true);
      if (UNEXPLAINED.test(sentence.text)) return undefined;
      return asQuestion(classify([wordsOf(sentence), hint].join(' ').trim()).form, false);
    },
    recipe(sentence) {
      const { intent, recipe } = UNEXPLAINED.test(sentence.text) ? {} : classify(wordsOf(sentence));
      return intent === 'read' ? recipe : undefined;
    },
    isOrder: (sentence) => ['write', 'forbidden'].includes(classify(wordsOf(sentence)).intent),
  };
}
