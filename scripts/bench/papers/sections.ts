// The comparisons of five papers, remade.
import { bicycl, bicyclLarge } from './bicycl/section.js';
import { clImprovements, clImprovementsLarge } from './cl-improvements/section.js';
import { fastEcdlp, fastEcdlpLarge } from './fast-ecdlp/section.js';
import { joyeLibertLarge, joyeLibertPaper } from './joye-libert/section.js';
import { partialHeLibrary } from './partial-he-library/section.js';

export const PAPERS = {
  'paper-fast-ecdlp': fastEcdlp,
  'paper-bicycl': bicycl,
  'paper-cl-improvements': clImprovements,
  'paper-joye-libert': joyeLibertPaper,
  'paper-partial-he-library': partialHeLibrary,
};

/** The largest tables and keys, which take long. */
export const LARGE_PAPERS = {
  'large-fast-ecdlp': fastEcdlpLarge,
  'large-bicycl': bicyclLarge,
  'large-cl-improvements': clImprovementsLarge,
  'large-joye-libert': joyeLibertLarge,
};
