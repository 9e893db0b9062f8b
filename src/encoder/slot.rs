//! One encoder, which is loaded once somebody asks for it.

use std::sync::Arc;
use std::time::Duration;

use newsecho_core::learn::encoder::{Encoder, Supplier};
use serde::Serialize;
use tokio::runtime::Handle;
use tokio::sync::watch;
use tokio::time::timeout;
use utoipa::ToSchema;

use super::form::Form;
use super::source::EncoderSource;

const RETRY_AFTER: Duration = Duration::from_secs(300);

/// Far longer than it takes to read one from a disk.
const LONGEST_LOAD: Duration = Duration::from_secs(30);

/// Unless it is `ready`, the server works on words alone.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum EncoderState {
    Off,
    /// No text has needed it yet. Never the state of the English encoder.
    Unused,
    Loading,
    Ready,
    Failed,
}

#[derive(Clone)]
pub struct Content {
    pub state: EncoderState,
    pub encoder: Option<Arc<Encoder>>,
    pub problem: Option<String>,
}

pub struct Slot {
    source: EncoderSource,
    form: Form,
    runtime: Handle,
    content: watch::Sender<Content>,
}

impl Slot {
    pub fn new(source: EncoderSource, form: Form) -> Arc<Self> {
        let state = if source == EncoderSource::None { EncoderState::Off } else { EncoderState::Unused };
        let content = watch::Sender::new(Content { state, encoder: None, problem: None });
        Arc::new(Self { source, form, runtime: Handle::current(), content })
    }

    pub fn content(&self) -> Content {
        self.content.borrow().clone()
    }

    pub fn state(&self) -> EncoderState {
        self.content.borrow().state
    }

    pub fn ask(&self) {
        self.content.send_if_modified(|content| {
            let is_new = content.state == EncoderState::Unused;
            if is_new {
                content.state = EncoderState::Loading;
            }
            is_new
        });
    }

    pub async fn wait_for(&self, is_wanted: impl Fn(EncoderState) -> bool) {
        let _ = self.content.subscribe().wait_for(|content| is_wanted(content.state)).await;
    }

    /// Asks for it, and waits until it is known whether it can be had.
    pub async fn get(&self) -> Content {
        self.ask();
        self.wait_for(|state| state != EncoderState::Loading).await;
        self.content()
    }

    /// Once it is asked for, tries until `accept` has taken it.
    pub async fn fill(&self, role: &str, accept: impl Fn(&Arc<Encoder>) -> anyhow::Result<()>) {
        self.wait_for(|state| state == EncoderState::Loading).await;
        let encoder = loop {
            let opened = self.source.open(self.form).await.map(|encoder| encoder.map(Arc::new));
            let problem =
                match opened.and_then(|encoder| encoder.iter().try_for_each(&accept).map(|()| encoder)) {
                    Ok(encoder) => break encoder,
                    Err(error) => format!("{error:#}"),
                };
            tracing::warn!(problem, "no {role}: what needs it works on words alone");
            self.content.send_replace(Content {
                state: EncoderState::Failed,
                encoder: None,
                problem: Some(problem),
            });
            tokio::time::sleep(RETRY_AFTER).await;
        };
        tracing::info!("the {role} is ready");
        self.content.send_replace(Content { state: EncoderState::Ready, encoder, problem: None });
    }
}

impl Supplier for Slot {
    fn loaded(&self) -> Option<Arc<Encoder>> {
        self.content.borrow().encoder.clone()
    }

    /// Not for an async thread.
    fn request(&self) -> Option<Arc<Encoder>> {
        self.ask();
        if self.state() == EncoderState::Loading && !self.source.needs_download(self.form) {
            self.runtime.block_on(async { drop(timeout(LONGEST_LOAD, self.get()).await) });
        }
        self.loaded()
    }
}
