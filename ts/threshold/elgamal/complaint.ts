import { SCHEME } from '../../group/module.js';
import { Activity, CALL_OPTIONS, type CallOptions } from '../../runtime/activity.js';
import { asList, checkOptions } from '../../runtime/arguments.js';
import { committeeFor } from '../ceremonies.js';
import { Committee, type Setup } from '../committee.js';
import { judge } from '../complaint.js';
import { openShare, readDeals } from './deal.js';

/**
 * The number of the trustee who cheated: the dealer whose share is wrong, or else the one who
 * complains. It needs no secret.
 */
export async function judgeComplaint(
  setup: Setup,
  deals: Iterable<Uint8Array>,
  complaint: Uint8Array,
  options: CallOptions = {},
): Promise<number> {
  checkOptions(options, CALL_OPTIONS);
  return Activity.run(options, async (activity) => {
    const list = asList(deals, 'deals');
    const committee = committeeFor(await Committee.of(setup, SCHEME.id), list);
    return judge(
      committee,
      {
        deals: await readDeals(committee, list, activity),
        fits: async (deal, opener) =>
          (await openShare(committee, deal, opener, activity)) !== undefined,
      },
      complaint,
      activity,
    );
  });
}
