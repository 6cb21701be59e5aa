import initSqlJs from "sql.js";

const db = new (await initSqlJs()).Database();
db.run("create table notes (body); insert into notes values ('a'), ('b')");
db.create_function("twice", (text) => text + text);

export default function act(isMended) {
  db.exec("select twice(body), group_concat(hex(randomblob(900))) from notes order by 1");
  for (let i = 0; i < 20; i++) {
    const statement = db.prepare("select count(*) from notes"); // leak
    if (isMended) statement.free();
  }
}
