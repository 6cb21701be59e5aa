// An SQL workload for the published sql.js: node sqljs_orders.cjs ORDERS. It inserts through a
// prepared statement, looks rows up one at a time, and runs reports that sort and join.
const orders = Number(process.argv[2]);

require("sql.js")().then((SQL) => {
  const db = new SQL.Database();
  db.run(`create table customers (id integer primary key, name text);
    create table orders (id integer primary key, customer integer, item text, cents integer);
    create index by_customer on orders (customer); begin`);
  for (let id = 0; id < 1000; id++) db.run("insert into customers values (?, ?)", [id, `C${id}`]);
  const insert = db.prepare("insert into orders values (?, ?, ?, ?)");
  for (let id = 0; id < orders; id++)
    insert.run([id, (id * 7919) % 1000, `item ${(id * 31) % 997}`, (id * 104729) % 10000]);
  insert.free();
  db.run("commit");

  let sum = 0;
  for (let id = 0; id < orders; id += 10)
    sum += db.exec(`select cents, upper(item) from orders where id = ${id}`)[0].values[0][0];
  for (let least = 0; least < 10000; least += 2000) {
    const [{ values }] = db.exec(`select name, length(group_concat(item || ':' || cents)) as size
      from orders join customers on customers.id = customer where cents >= ${least}
      group by name order by size desc, name limit 10`);
    sum += values[0][1];
  }
  console.log(sum);
});
