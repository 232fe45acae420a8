/** The types of trustees' messages. A type's number is its place here, from 1. */
export const MESSAGE_TYPES = [
  'deal',
  'confirmation',
  'complaint',
  'decryption share',
  'endorsement',
  'release',
  'offer',
  'turn',
  'end of run',
] as const;

export type MessageType = (typeof MESSAGE_TYPES)[number];
