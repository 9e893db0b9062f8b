//! The server's process.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use tempfile::{NamedTempFile, TempDir};

use super::TestDatabase;

/// The program, deaf to the settings of whoever runs the tests.
pub fn newsecho() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_newsecho"));
    for (name, _) in
        std::env::vars().filter(|(name, _)| name.starts_with("NEWSECHO_") && name != "NEWSECHO_POSTGRES_BIN")
    {
        command.env_remove(name);
    }
    command
        .env_remove("DATABASE_URL")
        .env_remove("RUST_LOG")
        .env("NEWSECHO_ENCODER", "none")
        .stdin(Stdio::null());
    command
}

/// The output of a command that must succeed.
#[track_caller]
pub fn printed(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// The one line with which a command fails.
#[track_caller]
pub fn refusal(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let complaint = String::from_utf8(output.stderr).unwrap();
    assert!(!output.status.success() && complaint.lines().count() == 1, "{complaint}");
    complaint
}

/// A temporary folder that Postgres's user can pass through when the tests run as root.
pub fn open_folder() -> TempDir {
    tempfile::Builder::new()
        .prefix("newsecho-test-")
        .permissions(Permissions::from_mode(0o711))
        .tempdir()
        .unwrap()
}

pub struct Process {
    pub address: String,
    child: Child,
    log: NamedTempFile,
}

impl Process {
    /// An option of the form `NAME=value` sets a variable of the environment.
    pub async fn serve(data_dir: &Path, database: Option<&TestDatabase>, options: &[String]) -> Self {
        let log = NamedTempFile::new().unwrap();
        let is_variable = |option: &&String| option.starts_with(char::is_uppercase) && option.contains('=');
        let (variables, options): (Vec<_>, Vec<_>) = options.iter().partition(is_variable);
        let mut command = newsecho();
        command.envs(variables.iter().filter_map(|variable| variable.split_once('=')));
        command
            .arg("serve")
            .env("NEWSECHO_LISTEN", "127.0.0.1:0")
            .arg("--data-dir")
            .arg(data_dir)
            .args(options);
        command.envs(database.map(|database| ("DATABASE_URL", &database.url))).stderr(log.reopen().unwrap());
        let mut process = Self { address: String::new(), child: command.spawn().unwrap(), log };
        while process.address.is_empty() {
            assert!(process.child.try_wait().unwrap().is_none(), "the server exited:\n{}", process.log());
            tokio::time::sleep(Duration::from_millis(10)).await;
            if let Some((_, rest)) = process.log().split_once("listening on http://") {
                process.address = rest.split([' ', '"', '\n']).next().unwrap().to_owned();
            }
        }
        process
    }

    pub fn log(&self) -> String {
        fs::read_to_string(self.log.path()).unwrap()
    }

    pub async fn wait_for_log(&self, text: &str) {
        let deadline = Instant::now() + Duration::from_secs(120);
        while !self.log().contains(text) {
            assert!(Instant::now() < deadline, "the log never had {text}");
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
    }

    #[cfg(target_os = "linux")]
    pub fn peak_mebibytes(&self) -> u64 {
        let status = fs::read_to_string(format!("/proc/{}/status", self.child.id())).unwrap();
        status.split_once("VmHWM:").unwrap().1.split_whitespace().next().unwrap().parse::<u64>().unwrap()
            >> 10
    }

    pub fn signal(&mut self, signal: Signal) {
        if self.child.try_wait().unwrap().is_none() {
            kill(Pid::from_raw(self.child.id() as i32), signal).unwrap();
        }
    }

    pub fn kill(&mut self) {
        self.signal(Signal::SIGKILL);
        self.child.wait().unwrap();
    }

    pub fn terminate(&mut self) -> ExitStatus {
        self.signal(Signal::SIGTERM);
        self.child.wait().unwrap()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.terminate();
        if std::thread::panicking() {
            let log = self.log();
            let notable: Vec<_> = log.lines().filter(|line| !line.contains("answered status=2")).collect();
            eprintln!("the server's log:\n{}", notable.join("\n"));
        }
    }
}
