//! An outside Postgres that takes only TLS. Its certificate is made by `openssl`.

use std::fs;
use std::net::TcpListener;
use std::os::unix::fs::{MetadataExt, chown};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use newsecho::store::postgres::{Cluster, PrivatePostgres};

use crate::app::story::{article, link};
use crate::app::{TestApp, newsecho, open_folder, printed, refusal};

/// Writes `NAME.crt` and `NAME.key`, for the owner of `folder`.
fn make_certificate(folder: &Path, name: &str) {
    let request = format!(
        "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN={name} -keyout {name}.key -out {name}.crt \
         -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=critical,CA:FALSE"
    );
    printed(Command::new("openssl").args(request.split_whitespace()).current_dir(folder));
    chown(folder.join(format!("{name}.key")), Some(folder.metadata().unwrap().uid()), None).unwrap();
}

#[tokio::test]
async fn an_outside_postgres_is_reached_over_tls_and_its_certificate_is_checked() {
    let folder = open_folder();
    PrivatePostgres::start(folder.path()).await.unwrap().stop().await;
    let files = folder.path().join("postgres/cluster");
    make_certificate(&files, "server");
    make_certificate(&files, "stranger");
    fs::write(files.join("pg_hba.conf"), "hostssl all all 127.0.0.1/32 trust\n").unwrap();
    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port().to_string();
    let mut postgres = Cluster::locate(folder.path()).await.unwrap().command("postgres");
    postgres.arg("-D").arg(&files).args(["-h", "127.0.0.1", "-p", &port, "-k", "", "-c", "ssl=on"]);
    let mut postgres = postgres.stderr(Stdio::null()).kill_on_drop(true).spawn().unwrap();
    while !fs::read_to_string(files.join("postmaster.pid")).is_ok_and(|state| state.contains("ready")) {
        assert!(postgres.try_wait().unwrap().is_none(), "Postgres did not start with TLS");
        tokio::time::sleep(Duration::from_millis(15)).await;
    }

    let url = |query: &str| format!("postgres://newsecho@127.0.0.1:{port}/postgres?{query}");
    let trusting = |name| url(&format!("sslmode=verify-full&sslrootcert={}/{name}.crt", files.display()));
    for (url, cause) in [(url("sslmode=disable"), "no encryption"), (trusting("stranger"), "certificate")] {
        let complaint = refusal(newsecho().args(["keys", "list"]).env("DATABASE_URL", url));
        assert!(complaint.contains(cause), "{complaint}");
    }
    let app = TestApp::start(None, &["--database-url", &trusting("server")]).await;
    app.load(&[article()], &[link("a")]).await;
    assert_eq!(app.counted("tram").await, "a |");
}
