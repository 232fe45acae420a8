// A survey's JSON, its reports and its saved totals.
import { Survey } from 'blindsum/survey';
import { bytesCase, jsonCase, jsonFixture } from './cases.js';
import { mending } from './forger.js';

const frozen = jsonFixture('survey/survey.json', 'v2');
const survey = await Survey.fromJSON(frozen.survey);

jsonCase('survey', frozen.survey, (text) => Survey.fromJSON(JSON.parse(text)));
bytesCase('report', frozen.reports[0], (bytes) => survey.aggregate([bytes]));
bytesCase('survey total', frozen.total, (bytes) =>
  mending(Math.max(bytes.length - 32, 0), bytes.length, (saved) => survey.restore(saved))(bytes),
);
