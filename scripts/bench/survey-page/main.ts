import { toText } from 'blindsum';
import { Survey } from 'blindsum/survey';

const survey = await Survey.fromJSON(await (await fetch('survey.json')).json());
const report = await survey.encrypt({ salary: '52300.50', bucket: 3 }, { sender: 'a' });
document.body.appendChild(document.createElement('output')).value = toText(report);
