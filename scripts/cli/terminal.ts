/** Control characters drive a terminal, and direction marks reorder what it shows. */
const ACTIVE_CHARACTER = /(?![\n\t])[\p{Cc}\p{Bidi_Control}]/gu;

/** Spells them out as JSON does, so JSON text stays valid and means the same. */
export const inert = (text: string): string =>
  text.replace(
    ACTIVE_CHARACTER,
    (found) => `\\u${found.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );

export const print = (text: string): void => console.log(inert(text));

/** To stderr, which leaves stdout to results. */
export const note = (text: string): void => console.error(inert(text));
