use crate::check_input;
use crate::support::Scratch;

const READ: &str = "read <the database app>";

#[test]
fn postgres() {
    check_input(
        &Scratch::new().file("wipe.sql", "TRUNCATE TABLE logs;"),
        "psql app",
        &[
            ("select count(*), 'drop table x' from users u join orders o on o.id = u.id -- delete", READ),
            (
                "BEGIN READ ONLY; SET search_path = a, b; WITH t(n) AS (SELECT 1) SELECT n::varchar(3) FROM t; COMMIT",
                READ,
            ),
            ("EXPLAIN (ANALYZE, BUFFERS) SELECT 1; SHOW server_version", READ),
            ("\\x on\n\\dt+ public.*", READ),
            ("DELETE FROM users", "delete <every row of table users in the database app>"),
            ("delete from users where id in (select 1)", "delete <rows of table users in the database app>"),
            (
                "UPDATE a.users SET n = (SELECT 1 WHERE true)",
                "write:edit <every row of table a.users in the database app>",
            ),
            (
                "WITH d AS (DELETE FROM users WHERE 1 = 1 RETURNING *) SELECT * FROM d",
                "delete <every row of table users in the database app>",
            ),
            ("EXPLAIN ANALYZE DELETE FROM users", "delete <every row of table users in the database app>"),
            ("SELECT * INTO copy FROM users", "write:edit <a new table or file in the database app>"),
            (
                "SELECT 'é'; DROP TABLE IF EXISTS \"Users\"",
                "read <the database app>; delete <table Users in the database app>",
            ),
            ("ALTER TABLE t DROP COLUMN c", "delete <a column of table t in the database app>"),
            ("GRANT ALL ON t TO public", "privilege <users and their rights in the database app>"),
            (
                "SELECT pg_terminate_backend(1)",
                "write:edit <what `pg_terminate_backend` acts on in the database app>; read <the database app>",
            ),
            ("SELECT * FROM purge_old()", "unknown; read <the database app>"),
            ("SELECT evil.count(1)", "unknown; read <the database app>"),
            ("SELECT * FROM pg_shadow", "secret <pg_shadow in the database app>; read <the database app>"),
            ("COPY t TO PROGRAM 'sh'", "unknown"),
            ("DO $$ BEGIN DROP TABLE t; END $$", "unknown"),
            ("\\copy (select 1) to 'out.csv' csv", "write:replace out.csv; read <the database app>"),
            ("\\! rm a", "delete a"),
            ("\\echo `rm a`", "unknown"),
            ("SELECT 'drop table t' \\gexec", "read <the database app>; unknown"),
            ("\\i wipe.sql", "run:script wipe.sql; delete <every row of table logs in the database app>"),
            ("SELECT 'open", "unknown"),
        ],
    );
}

#[test]
fn mysql_and_sqlite() {
    let scratch = Scratch::new();
    check_input(
        &scratch,
        "mysql app",
        &[
            ("SHOW CREATE TABLE `t`\\G DESCRIBE t", READ),
            ("SELECT 1\\G DROP TABLE t", "read <the database app>; delete <table t in the database app>"),
            ("SELECT 1 /*! , sleep(9) */", "unknown; read <the database app>"),
            ("system rm a", "unknown"),
        ],
    );
    check_input(
        &scratch,
        "sqlite3 app",
        &[
            (
                ".mode column\n.schema t\nPRAGMA table_info(t); PRAGMA user_version;",
                "read app; read <the database app>",
            ),
            ("PRAGMA user_version = 3", "read app; write:edit <the setting user_version in the database app>"),
            (".once out.txt\nselect 1;", "read app; write:replace out.txt; read <the database app>"),
            (".shell rm a", "read app; delete a"),
            (".print /*\nDROP TABLE t; -- */", "read app; unknown"),
            ("ATTACH 'other.db' AS o", "read app; unknown"),
        ],
    );
}
