// The points that `unmask` gives, as they come back in. Each is as secret as its plaintext.
import { asBytes, asList, isBytes } from '../runtime/arguments.js';
import { type BlindsumError, eachItem, invalid } from '../runtime/errors.js';
import { GROUPS, type GroupName, groupNamed } from './groups.js';

function wrongLength(group: GroupName, length: number): BlindsumError {
  const other = GROUPS.find(({ pointBytes }) => pointBytes.includes(length))?.name;
  const lengths = [...new Set(groupNamed(group).pointBytes)].join(' or ');
  return other
    ? invalid(
        `This point has the ${length} bytes of ${other}, where one of ${group} is due.`,
        "Give the table or the call the key's group.",
      )
    : invalid(
        `A point of ${group} has ${lengths} bytes, but this has ${length}.`,
        'Pass the bytes that unmask gave.',
      );
}

/**
 * Runs `work` on checked copies of some points, and wipes them afterwards. A careful caller wipes
 * its own at once, and a wiped point would read as the identity: a plaintext of 0.
 */
export async function withPoints<T>(
  points: Iterable<Uint8Array>,
  group: GroupName,
  work: (copies: Uint8Array[]) => Promise<T>,
): Promise<T> {
  const { pointBytes } = groupNamed(group);
  const list = asList(points, 'points');
  try {
    eachItem(list, (point) => {
      const { length } = asBytes(point, 'A point');
      if (!pointBytes.includes(length)) throw wrongLength(group, length);
    });
    return await work(list);
  } finally {
    for (const point of list) if (isBytes(point)) point.fill(0);
  }
}
