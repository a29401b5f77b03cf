/** Readers of command-line flags. Each ends the program, saying why, on a value that it cannot use. */

function refuse(message: string): never {
  console.error(message);
  process.exit(2);
}

export function wholeNumber(flag: string, text: string, min: number): number {
  const value = Number(text);
  if (Number.isInteger(value) && value >= min) return value;
  return refuse(`--${flag} takes a whole number from ${min} up, not "${text}".`);
}

/** A list with commas. Without the flag, all choices. */
export function someOf<Choice extends string>(
  flag: string,
  text: string | undefined,
  choices: Choice[],
): Choice[] {
  return (text?.split(',') ?? choices).map(
    (word) =>
      choices.find((choice) => choice === word.trim().toLowerCase()) ??
      refuse(`--${flag} takes some of ${choices.join(', ')}, not "${word}".`),
  );
}
