//! An outside Postgres that takes only TLS. Its certificate is made by `openssl`.

use std::fs;
use std::net::TcpListener;
use std::os::unix::fs::{MetadataExt, chown};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use newsecho::runtime::database::private::{Cluster, PrivatePostgres};

use crate::app::story::{article, link};
use crate::app::{TestApp, newsecho, open_folder, printed, refusal};

/// Writes `NAME.crt` and `NAME.key`, for the owner of `folder`. Like that of a stock Citus node, the certificate is
/// X.509 version 1 and signed by its own key.
fn make_certificate(folder: &Path, name: &str) {
    for request in [
        format!(
            "req -new -newkey rsa:2048 -nodes -subj /O={name}/CN=db.example -keyout {name}.key -out {name}.csr"
        ),
        format!("x509 -req -in {name}.csr -signkey {name}.key -out {name}.crt"),
    ] {
        printed(Command::new("openssl").args(request.split_whitespace()).current_dir(folder));
    }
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

    let bundle =
        ["stranger", "server"].map(|name| fs::read_to_string(files.join(format!("{name}.crt"))).unwrap());
    fs::write(files.join("bundle.crt"), bundle.concat()).unwrap();
    let url = |host: &str, query: &str| {
        let query = query.replace("root=", &format!("sslrootcert={}/", files.display()));
        format!("postgres://newsecho@{host}:{port}/postgres?hostaddr=127.0.0.1&{query}")
    };
    let list_keys = |url: String| {
        let mut command = newsecho();
        command.args(["keys", "list"]).env("DATABASE_URL", url);
        command
    };
    for (host, query, cause) in [
        ("db.example", "sslmode=disable", "no encryption"),
        ("db.example", "sslmode=verify-full", "`sslrootcert=FILE`"),
        ("db.example", "sslmode=verify-full&root=stranger.crt", "not trusted"),
        ("db.example", "sslmode=require&root=stranger.crt", "not trusted"),
        ("other.example", "sslmode=verify-full&root=server.crt", "mismatch"),
        ("db.example", "sslmode=verify-ca&root=missing.crt", "cannot read"),
    ] {
        let complaint = refusal(&mut list_keys(url(host, query)));
        assert!(complaint.contains(cause), "{query}: {complaint}");
    }
    for query in
        ["", "sslmode=allow", "sslmode=prefer", "sslmode=require", "sslmode=verify-ca&root=server.crt"]
    {
        printed(&mut list_keys(url("localhost", query)));
    }
    let verified = url("db.example", "sslmode=verify-full&root=bundle.crt");
    let app = TestApp::start(None, &["--database-url", &verified]).await;
    app.load(&[article()], &[link("a")]).await;
    assert_eq!(app.counted("tram").await, "a |");
}
