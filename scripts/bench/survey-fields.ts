// The surveys that are measured.

export const SALARY_AND_CHOICE = {
  salary: { type: 'decimal', decimals: 2, min: '0', max: '1000000', variance: true },
  bucket: { type: 'choice', options: 20 },
} as const;

export const WITH_GRADIENT = {
  ...SALARY_AND_CHOICE,
  gradient: { type: 'vector', length: 200, bits: 16, clip: 1 },
} as const;
