//! The database behind a real PgBouncer in transaction mode.

use std::fs;
use std::net::{TcpListener, TcpStream};
use std::os::unix::fs::MetadataExt;
use std::process::Stdio;
use std::time::Duration;

use futures_util::future::join_all;
use serde_json::json;
use tokio::process::Command;

use crate::app::story::{article, link, talk};
use crate::app::{TestApp, TestDatabase, open_folder, printed};

#[tokio::test]
#[ignore = "needs pgbouncer"]
async fn two_servers_and_the_commands_work_through_pgbouncer() {
    let (database, folder) = (TestDatabase::on_one_postgres().await, open_folder());
    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    // Round robin gives each transaction another session, which shows any reliance on one.
    let settings = format!(
        "[databases]\n* = host={} user=newsecho\n[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\n\
         unix_socket_dir =\nauth_type = any\npool_mode = transaction\nserver_round_robin = 1\n",
        database.socket_dir().display()
    );
    fs::write(folder.path().join("pgbouncer.ini"), settings).unwrap();
    let mut pgbouncer = Command::new("pgbouncer");
    pgbouncer.arg(folder.path().join("pgbouncer.ini")).uid(database.socket_dir().metadata().unwrap().uid());
    let mut pgbouncer = pgbouncer.stderr(Stdio::null()).kill_on_drop(true).spawn().unwrap();
    while TcpStream::connect(("127.0.0.1", port)).is_err() {
        assert!(pgbouncer.try_wait().unwrap().is_none(), "PgBouncer did not start");
        tokio::time::sleep(Duration::from_millis(15)).await;
    }

    let pooled = || TestApp::start(Some(database.behind(port)), &[]);
    let (mut app, other) = tokio::join!(pooled(), pooled());
    app.load(&[article()], &[link("a"), link("b"), talk("c")]).await;
    other.post("/articles", json!({"id": "tram", "aliases": ["https://daily.example/2"]})).await.ok();
    other.delete("/tweets/b").await.expect(204);
    let paths = ["/tweets/a", "/articles/tram", "/popularity", "/topics", "/articles/tram/popularity"];
    for reply in join_all(paths.iter().cycle().take(40).map(|path| app.get(path))).await {
        reply.ok();
    }
    app.key = Some(app.make_key("read"));
    assert_eq!(app.counted("tram").await, "a | c");
    printed(app.command(&["backup"]).arg(folder.path().join("backup.gz")));
    assert!(!other.process.log().contains("ERROR"), "{}", other.process.log());
}
