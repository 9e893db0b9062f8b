//! The log, on standard error.

use std::io::{IsTerminal, stderr};

use tracing_subscriber::EnvFilter;

#[derive(Clone, Copy, clap::ValueEnum)]
pub(super) enum LogFormat {
    Text,
    Json,
}

/// `RUST_LOG` chooses the levels.
pub(super) fn start(format: LogFormat) {
    let levels = EnvFilter::try_from_default_env().unwrap_or_else(|_| EnvFilter::new("error,newsecho=info"));
    let log = tracing_subscriber::fmt().with_env_filter(levels).with_target(false).with_writer(stderr);
    match format {
        LogFormat::Text => log.with_ansi(stderr().is_terminal()).init(),
        LogFormat::Json => log.json().flatten_event(true).with_span_list(false).init(),
    }
    // The usual report of a panic would be neither JSON nor under its request's id.
    std::panic::set_hook(Box::new(|panic| tracing::error!("{panic}")));
}
