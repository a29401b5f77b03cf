/** Reads a command-line flag that has to be a whole number, or ends the program saying why. */
export function wholeNumber(flag: string, text: string, min: number): number {
  const value = Number(text);
  if (Number.isInteger(value) && value >= min) return value;
  console.error(`--${flag} takes a whole number from ${min} up, not "${text}".`);
  return process.exit(2);
}
