// webpack warns of any asset over 244 kB, which a ready table is.
export default { performance: { assetFilter: (name) => !name.endsWith('.table') } };
