// Expands a declared list of words (see `Words` in libs/forms) into the keys that a message is looked up by.

export interface Spelling {
  /** In lower case, without spaces and hyphens. */
  key: string;
  /** The spelling that the message must have, if case counts. */
  exact?: string;
  /** Whether the key ends in a Korean verb, which may take endings. */
  isVerb: boolean;
  /** Its English words. */
  words: string[];
}

const CHOICE = /\(([^()]*)\)/;
const STEM = /([a-z]+|[가-힣])~/i;

export function keyOf(text: string): string {
  return text.toLowerCase().replace(/[\s_'’-]+/g, '');
}

export function spellingsOf(list: string): Spelling[] {
  return list
    .split(',')
    .map((phrase) => phrase.trim())
    .flatMap(expandChoices)
    .flatMap((phrase) => {
      const isVerb = /[가-힣]~\s*$/.test(phrase);
      return expandStems(phrase).map((spelled): Spelling => {
        const text = spelled.replace(/^\^/, '');
        const exact = text === spelled ? undefined : text.replace(/[\s_-]+/g, '');
        // A stem with an added ㅁ is a noun, and takes no ending: 탐지 (detection) is no form of 타다 (to ride).
        const isNoun =
          isVerb && lettersOf(text.trim().slice(-1))[2] === 'ㅁ' && !phrase.includes(`${text.trim().slice(-1)}~`);
        return { key: keyOf(text), exact, isVerb: isVerb && !isNoun, words: text.toLowerCase().match(/[a-z]+/g) ?? [] };
      });
    })
    .filter(({ key }) => key !== '');
}

function expandChoices(phrase: string): string[] {
  const choice = CHOICE.exec(phrase);
  if (!choice) return [phrase];
  const { 0: whole, 1: options = '', index } = choice;
  // Parentheses without a bar are part of the words, as in "Full (strict)".
  if (!options.includes('|')) return expandChoices(phrase.replace(whole, () => ` ${options} `));
  const [before, after] = [phrase.slice(0, index), phrase.slice(index + whole.length)];
  return [...new Set(options.split('|').flatMap((option) => expandChoices(before + option + after)))];
}

function expandStems(phrase: string): string[] {
  const verb = STEM.exec(phrase);
  if (!verb) return [phrase];
  const { 0: whole, 1: stem = '', index } = verb;
  const [before, after] = [phrase.slice(0, index), phrase.slice(index + whole.length)];
  const forms = /[a-z]/i.test(stem) ? englishForms(stem) : koreanForms(stem, before, after.trim() !== '');
  return forms.flatMap((form) =>
    expandStems((form.startsWith('<') ? before.slice(0, -1) : before) + form.replace('<', '') + after),
  );
}

/** Returns more forms than English has, such as "hited". Nobody types those, so they do no harm. */
function englishForms(stem: string): string[] {
  const roots = [stem.replace(/e$/, ''), stem + stem.slice(-1), stem.replace(/y$/, 'i')];
  return [...new Set([stem, `${stem}s`, ...roots.flatMap((root) => [`${root}ed`, `${root}ing`, `${root}es`])])];
}

// Unicode orders Korean syllables by their first consonant, then by 21 vowels, then by 28 finals.
const FIRST_SYLLABLE = 0xac_00;
const VOWELS = 'ㅏㅐㅑㅒㅓㅔㅕㅖㅗㅘㅙㅚㅛㅜㅝㅞㅟㅠㅡㅢㅣ';
const FINALS = ' ㄱㄲㄳㄴㄵㄶㄷㄹㄺㄻㄼㄽㄾㄿㅀㅁㅂㅄㅅㅆㅇㅈㅊㅋㅌㅍㅎ';
/** What a stem's vowel becomes before the ending 아 or 어: 오 gives 와, and 리 gives 려. */
const CONTRACTED: Record<string, string> = { ㅗ: 'ㅘ', ㅜ: 'ㅝ', ㅣ: 'ㅕ', ㅚ: 'ㅙ', ㅡ: 'ㅓㅏ' };

function syllableOf(initial: number, vowel: string, final: string): string {
  return String.fromCharCode(FIRST_SYLLABLE + (initial * 21 + VOWELS.indexOf(vowel)) * 28 + FINALS.indexOf(final));
}

function lettersOf(syllable: string): [initial: number, vowel: string, final: string] {
  const code = syllable.charCodeAt(0) - FIRST_SYLLABLE;
  return [Math.floor(code / 588), VOWELS.charAt(Math.floor(code / 28) % 21), FINALS.charAt(code % 28)];
}

/**
 * Returns what the last syllable of a Korean stem becomes when an ending merges into it. A form that starts with "<"
 * replaces the syllable before it too, as 찌르 (poke) gives 찔러. Inside a phrase, the usual joining endings are added.
 */
function koreanForms(stem: string, before: string, isInside: boolean): string[] {
  const [initial, vowel, final] = lettersOf(stem);
  const withFinals = (finals: string, vowels = vowel): string[] =>
    vowels.split('').flatMap((each) => finals.split('').map((last) => syllableOf(initial, each, last)));
  const forms = [stem];
  // Alone, the shortened form of a stem such as 늘 or 걸 is a particle or a noun.
  if (final === 'ㄹ' && /[가-힣]$/.test(before)) forms.push(...withFinals(' ㄴㅂ'));
  if (final === ' ')
    forms.push(...withFinals('ㄴㄹㅁㅂ'), ...withFinals(' ㅆ', stem === '하' ? 'ㅐ' : (CONTRACTED[vowel] ?? vowel)));
  if (stem === '르' && /[가-힣]$/.test(before)) {
    const [earlier, earlierVowel] = lettersOf(before.slice(-1));
    forms.push(...withFinals(' ㅆ', 'ㅓㅏ').map((form) => `<${syllableOf(earlier, earlierVowel, 'ㄹ')}${form}`));
  }
  const joined = isInside ? ['는', '은', '고', '어', '아', '던'].map((ending) => stem + ending) : [];
  return [...new Set([...forms, ...joined])];
}

/** Korean loanwords are spelt with ㅐ or ㅔ alike (트래픽 and 트레픽 are both "traffic"). */
export function bySound(key: string): string {
  return key.replace(/[가-힣]/g, (syllable) => {
    const [initial, vowel, final] = lettersOf(syllable);
    return vowel === 'ㅔ' ? syllableOf(initial, 'ㅐ', final) : syllable;
  });
}

/** Whether a syllable could end a verb that another verb follows, as in 막아 (block) and 바꿔 (change). */
export function isJoiningForm(syllable: string): boolean {
  const [, vowel, final] = lettersOf(syllable);
  return final === ' ' && ('ㅏㅓㅕㅘㅝ'.includes(vowel) || '해빼내'.includes(syllable));
}
