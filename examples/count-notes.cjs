// Uses sql.js as npm has it. `countNotes` never frees its statement.
const initSqlJs = require("sql.js");

function countNotes(db) {
  const statement = db.prepare("select count(*) from notes");
  statement.step();
  return statement.get()[0];
}

initSqlJs().then((SQL) => {
  const db = new SQL.Database();
  db.run("create table notes (body); insert into notes values ('Buy milk')");
  for (let cycle = 0; cycle < 10; cycle++) {
    for (let i = 0; i < 100; i++) countNotes(db);
    globalThis.emheap?.mark("cycle");
  }
});
