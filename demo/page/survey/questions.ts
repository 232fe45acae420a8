// The survey of pay that the page rehearses.

export const QUESTIONNAIRE = {
  fields: {
    team: { type: 'choice', title: 'Team', options: ['Engineering', 'Sales', 'Support', 'Legal'] },
    salary: {
      type: 'integer',
      min: 0,
      max: 250_000,
      variance: true,
      bins: [30_000, 45_000, 60_000, 75_000, 90_000],
    },
    fair: { type: 'choice', options: ['Yes', 'Partly', 'No'], optional: true },
    wishes: {
      type: 'choices',
      max: 2,
      options: ['More pay', 'More holiday', 'Working from home', 'Training'],
    },
  },
  groupBy: 'team',
  minCount: 5,
} as const;

export type PaySurvey = typeof QUESTIONNAIRE;
