/** Has the browser save a text as a file. */
export function saveFile(name: string, content: string): void {
  const href = URL.createObjectURL(new Blob([content]));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  URL.revokeObjectURL(href);
}
