//! A way to the database that stops carrying bytes, and closes nothing.

use reqwest::Method;
use tokio::io::copy_bidirectional;
use tokio::net::{TcpListener, UnixStream};
use tokio::sync::watch;

use crate::app::story::{article, link};
use crate::app::{Gate, Reply, TestApp, TestDatabase};

/// Returns its port, and a switch that silences the connections made so far.
async fn route_to(database: &TestDatabase) -> (u16, watch::Sender<()>) {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let (port, socket) = (listener.local_addr().unwrap().port(), database.socket_dir().join(".s.PGSQL.5432"));
    let switch = watch::Sender::new(());
    let listened_to = switch.clone();
    tokio::spawn(async move {
        while let Ok((mut client, _)) = listener.accept().await {
            let (mut postgres, mut silenced) =
                (UnixStream::connect(&socket).await.unwrap(), listened_to.subscribe());
            client.set_nodelay(true).unwrap();
            tokio::spawn(async move {
                tokio::select! {
                    _ = copy_bidirectional(&mut client, &mut postgres) => {}
                    _ = silenced.changed() => std::future::pending().await,
                }
            });
        }
    });
    (port, switch)
}

#[tokio::test]
async fn queries_in_flight_end_and_their_locks_are_freed_after_a_silent_failover() {
    let database = TestDatabase::on_one_postgres().await;
    let (port, switch) = route_to(&database).await;
    let mut app = TestApp::start(Some(database.behind(port)), &[]).await;
    app.database = Some(database);
    app.load(&[article()], &[link("a")]).await;

    let mut matching = Gate::after(&app, "INSERT ON matches").await;
    app.post("/tweets", link("b")).await.ok();
    matching.reached().await;
    let mut uploading = Gate::after(&app, "INSERT ON tweet_log").await;
    let upload = tokio::spawn(Reply::of(app.request(Method::POST, "/tweets").json(&link("c"))));
    uploading.reached().await;
    switch.send_replace(());
    drop((matching, uploading));

    upload.await.unwrap().problem(503, "database_unavailable");
    app.wait_for("/ready", |_| true).await;
    app.load(&[], &[link("c")]).await;
    assert_eq!(app.counted("tram").await, "a b c |");
}
