//! `newsecho distribute`, and moving between one Postgres and a Citus cluster.

use std::io::Write;

use newsecho::runtime::database::connect::BEGIN_MIGRATING;
use serde_json::{Value, json};
use sqlx::{Connection, PgConnection};

use crate::app::cluster::CLUSTER;
use crate::app::story::{article, chat, link, talk};
use crate::app::{TestApp, TestDatabase, open_folder, printed, refusal};

async fn answers(app: &TestApp) -> [Value; 3] {
    app.settle().await;
    [
        app.get("/articles/tram/popularity").await.ok(),
        app.get("/articles/tram/tweets").await.ok(),
        app.get("/tweets").await.ok(),
    ]
}

#[tokio::test]
async fn a_postgres_without_citus_is_told_what_it_lacks() {
    let app = TestApp::on_one_postgres().await;
    assert!(refusal(&mut app.command(&["distribute"])).contains("CREATE EXTENSION citus"));
}

#[tokio::test]
async fn used_data_moves_to_a_cluster_is_spread_there_and_moves_back() {
    let Some(cluster) = &*CLUSTER else {
        // Past the harness, which would keep a passing test's `eprintln!` to itself.
        return writeln!(std::io::stderr(), "skipped on Citus: NEWSECHO_TEST_CITUS names no cluster")
            .unwrap();
    };
    let mut app = TestApp::private().await;
    let tweets = Vec::from_iter((0..60).map(|id| [link, talk, chat][id % 3](&id.to_string())));
    app.load(&[article()], &tweets).await;
    app.delete("/tweets/0").await.expect(204);
    let (before, folder) = (answers(&app).await, open_folder());
    let (there, back) = (folder.path().join("there.gz"), folder.path().join("back.gz"));
    printed(app.command(&["backup"]).arg(&there));
    app.process.terminate();

    let mut database = TestDatabase::create().await;
    database.url = cluster.create_empty(&database.name).await;
    let url = database.url.clone();
    (app.database, app.data_dir) = (Some(database), open_folder());
    printed(app.command(&["restore"]).arg(&there));
    app.restart().await;
    assert!(refusal(&mut app.command(&["distribute"])).contains("stop it first"));
    app.process.terminate();
    for report in ["Spread tweets by id", "distributed already"] {
        let output = app.command(&["distribute", "--shards=4"]).output().unwrap();
        assert!(
            output.status.success() && String::from_utf8_lossy(&output.stderr).contains(report),
            "{output:?}"
        );
    }
    let mut connection = PgConnection::connect(&url).await.unwrap();
    let query = "SELECT min(result::bigint), sum(result::bigint)::bigint FROM run_command_on_shards('tweets', 'SELECT count(*) FROM %s')";
    let (least, all): (i64, i64) = sqlx::query_as(query).fetch_one(&mut connection).await.unwrap();
    assert!(least > 0 && all == 59, "{least} of {all}");
    let later_migration = "DO $$ BEGIN
        ALTER TABLE tweets ADD views bigint; UPDATE tweets SET views = likes; CREATE INDEX ON matches (likes);
        ALTER TABLE articles ADD desk text; CREATE TABLE desks (name text); END $$";
    for sql in [BEGIN_MIGRATING, later_migration, "ROLLBACK"] {
        sqlx::raw_sql(sql).execute(&mut connection).await.unwrap();
    }
    app.restart().await;
    assert_eq!(answers(&app).await, before);

    printed(app.command(&["backup"]).arg(&back));
    app.process.terminate();
    (app.database, app.data_dir) = (None, open_folder());
    printed(app.command(&["restore"]).arg(&back));
    app.restart().await;
    assert_eq!(answers(&app).await, before);
    assert_eq!(app.post("/tweets", json!([link("0"), link("new")])).await.ok()["inserted"], 1);
}
