/** A whole program, fenced as the model writes it. A test runs every one. */
export function example(code: string): string {
  return `\`\`\`js\n${code.trim()}\n\`\`\``;
}
