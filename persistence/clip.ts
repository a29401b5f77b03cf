/** Shortens a text, with a mark where it does. A character that is cut in half is replaced. */
export const clip = (text: string, maxLength: number): string =>
  text.length > maxLength ? `${text.slice(0, maxLength).toWellFormed()}…` : text;
