const digits = (value: number): string =>
  value.toLocaleString('en', { maximumSignificantDigits: 2 });

export function duration(ms: number): string {
  const rounded = Number(ms.toPrecision(2));
  if (rounded < 1) return `${digits(rounded * 1000)} µs`;
  return rounded < 1000 ? `${digits(rounded)} ms` : `${digits(rounded / 1000)} s`;
}

export const size = (bytes: number): string => `${bytes.toLocaleString('en')} B`;

export const roundSize = (bytes: number): string =>
  bytes < 1000 ? size(bytes) : `${digits(bytes / 1000)} kB`;
