// A survey on a board, and a sender who cheats.
import { send } from 'blindsum/board';
import { BoardSurvey, createSurveyTerms, Survey, sealReport } from 'blindsum/survey';
import { concatenateAll } from '../../dist/core/bytes.js';
import { openPoint } from '../../dist/group/key-point.js';
import { Activity } from '../../dist/runtime/activity.js';
import { credentials, openBoard } from './board.js';

/** An open survey of `count` listed respondents, under 2 of 4 trustees. */
export async function openSurvey(count, settings, options = {}) {
  const respondents = await credentials(count);
  const parties = await openBoard(
    (common) =>
      createSurveyTerms({
        ...{ title: 'A survey', ...common },
        respondents: respondents.map(({ publicCredential }) => publicCredential),
        ...settings,
      }),
    options,
  );
  const survey = await BoardSurvey.fetch(parties.board);
  const answer = async (at, answers) =>
    send(parties.board, await sealReport(survey, respondents[at], answers));
  return { ...parties, survey, respondents, answer };
}

export const specOf = (survey) => (survey instanceof Survey ? Survey : BoardSurvey).specOf(survey);

/** A report of any plaintexts and any one nonce, from the honest prover without its check of them. */
export async function forgeReport(survey, sender, plaintexts, nonce = undefined) {
  const spec = specOf(survey);
  const { algebra, key } = spec;
  const name = typeof sender === 'string' ? new TextEncoder().encode(sender) : sender;
  const randomness =
    nonce === undefined
      ? algebra.scalars.random(plaintexts.length)
      : plaintexts.map(() => algebra.scalars.of(nonce));
  const secrets = plaintexts.map((plaintext, at) => ({ plaintext, randomness: randomness[at] }));
  return Activity.run({}, async (activity) => {
    const raws = await algebra.encrypt(
      openPoint(algebra.module, key),
      plaintexts,
      randomness,
      activity,
    );
    const ciphertexts = concatenateAll(raws);
    const prover = await spec.proof();
    const proof = await prover.prove(spec.contextOf(name), ciphertexts, secrets, activity);
    return spec.write({ sender: name, ciphertexts, proof });
  });
}
