// Numbers, lists, codes and times as the pages write them.

export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${count.toLocaleString('en')} ${count === 1 ? noun : plural}`;
}

/** "A, B and C". */
export const listed = (items: string[]): string => new Intl.ListFormat('en-GB').format(items);

/** A code in groups of four characters, to compare by eye. */
export const grouped = (code: string): string => code.replace(/.{4}(?!$)/g, '$& ');

/** A key's id, grouped as the library's disclosures group it. */
export const fingerprint = (keyId: string): string => keyId.replace(/.{8}(?!$)/g, '$& ');

/** A time in the reader's own zone, which it names. */
export function moment(time: Date | string | number): string {
  return new Date(time).toLocaleString('en-GB', {
    weekday: 'short',
    day: 'numeric',
    month: 'long',
    year: 'numeric',
    hour: '2-digit',
    minute: '2-digit',
    timeZoneName: 'short',
  });
}
