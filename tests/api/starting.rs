use std::net::TcpListener;
use std::os::unix::fs::MetadataExt;
use std::process::Command;

use crate::app::story::{article, link};
use crate::app::{Site, TestApp, newsecho, open_folder, refusal};

fn serve_in(data_dir: &std::path::Path) -> Command {
    let mut command = newsecho();
    command.arg("serve").env("NEWSECHO_LISTEN", "127.0.0.1:0").arg("--data-dir").arg(data_dir);
    command
}

#[tokio::test]
async fn the_private_postgres_keeps_its_data_is_not_shared_and_stops_with_the_server() {
    let mut app = TestApp::private().await;
    app.load(&[article()], &[link("a")]).await;
    assert!(refusal(&mut serve_in(app.data_dir.path())).contains("another --data-dir"));
    app.restart().await;
    assert_eq!(app.counted("tram").await, "a |");
    assert!(app.process.terminate().success());
    assert!(!app.data_dir.path().join("postgres/cluster/postmaster.pid").exists());
}

#[test]
fn a_port_in_use_says_what_to_do() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = taken.local_addr().unwrap().to_string();
    assert!(
        refusal(serve_in(open_folder().path()).args(["--listen", &address]))
            .contains("another port with --listen")
    );
}

#[test]
fn an_unreachable_database_says_what_to_do_and_hides_its_password() {
    let folder = open_folder();
    let url = format!("postgres:///news?host={}&user=me&password=hush", folder.path().display());
    let complaint = refusal(serve_in(folder.path()).env("DATABASE_URL", url));
    assert!(complaint.contains("check DATABASE_URL") && !complaint.contains("hush"), "{complaint}");
}

#[tokio::test]
async fn a_database_from_a_newer_release_is_refused() {
    let app = TestApp::new().await;
    let database = app.database.as_ref().unwrap();
    database.execute("INSERT INTO _sqlx_migrations VALUES (9999, 'future', now(), true, '', 0)").await;
    assert!(
        refusal(serve_in(app.data_dir.path()).env("DATABASE_URL", &database.url)).contains("newer newsecho")
    );
}

#[tokio::test]
async fn a_cluster_whose_postgres_is_no_longer_installed_runs_on_its_own_copy() {
    let mut app = TestApp::private().await;
    app.load(&[article()], &[link("a")]).await;
    app.process.terminate();
    let nothing = open_folder();
    app.options = vec![format!("NEWSECHO_POSTGRES_BIN={}", nothing.path().display())];
    app.restart().await;
    assert!(app.process.log().contains("its own copy runs"));
    app.load(&[], &[link("b")]).await;
    assert_eq!(app.counted("tram").await, "a b |");
}

#[tokio::test]
async fn a_cluster_whose_postgres_cannot_be_had_is_refused_untouched() {
    let (mut app, proxy) = (TestApp::private().await, Site::start().await);
    app.process.terminate();
    let version = app.data_dir.path().join("postgres/cluster/PG_VERSION");
    std::fs::write(&version, "3\n").unwrap();
    let mut serve = serve_in(app.data_dir.path());
    serve.env_clear().env("NEWSECHO_LISTEN", "127.0.0.1:0").env("ALL_PROXY", proxy.url(""));
    let complaint = tokio::task::spawn_blocking(move || refusal(&mut serve)).await.unwrap();
    assert!(complaint.contains("install Postgres 3"), "{complaint}");
    assert_eq!(std::fs::read_to_string(version).unwrap(), "3\n");
}

#[tokio::test]
async fn lock_files_whose_number_is_now_another_processs_do_not_stop_the_start() {
    let mut app = TestApp::private().await;
    app.load(&[article()], &[link("a")]).await;
    let home = app.data_dir.path().join("postgres");
    let locks = ["cluster/postmaster.pid", ".s.PGSQL.5432.lock"].map(|name| home.join(name));
    let contents = locks.each_ref().map(|lock| std::fs::read_to_string(lock).unwrap());
    app.process.terminate();
    let owner = home.metadata().unwrap().uid();
    let mut stranger =
        tokio::process::Command::new("sleep").arg("600").uid(owner).kill_on_drop(true).spawn().unwrap();
    for (lock, content) in locks.iter().zip(contents) {
        std::fs::write(lock, format!("{}\n{}", stranger.id().unwrap(), content.split_once('\n').unwrap().1))
            .unwrap();
        std::os::unix::fs::chown(lock, Some(owner), None).unwrap();
    }
    app.restart().await;
    assert_eq!(app.counted("tram").await, "a |");
    assert!(stranger.try_wait().unwrap().is_none());
}

#[tokio::test]
async fn a_postgres_neither_installed_nor_downloadable_says_what_to_do() {
    // The download goes to a proxy that lets nothing through.
    let (folder, proxy) = (open_folder(), Site::start().await);
    let mut serve = serve_in(folder.path());
    serve.env_clear().env("NEWSECHO_LISTEN", "127.0.0.1:0").env("NEWSECHO_POSTGRES_BIN", folder.path());
    serve.env("ALL_PROXY", proxy.url(""));
    let complaint = tokio::task::spawn_blocking(move || refusal(&mut serve)).await.unwrap();
    assert!(
        complaint.contains("apt install postgresql") && complaint.contains("DATABASE_URL"),
        "{complaint}"
    );
    assert!(!proxy.calls().is_empty());
}
