//! Posting a message as Standard Webhooks specifies: <https://www.standardwebhooks.com>.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use hmac::{Hmac, KeyInit, Mac};
use reqwest::header::{HeaderMap, HeaderName};
use sha2::Sha256;
use url::{Host, Url};

use crate::runtime::outbound::error::FetchError;
use crate::runtime::{Fetcher, Result};

const PREFIX: &str = "whsec_";

/// The key that signs. It has no `Debug`, so that it cannot reach a log.
pub struct Secret(Hmac<Sha256>);

impl Secret {
    /// A new one, as it is shown and stored.
    pub fn generate() -> String {
        format!("{PREFIX}{}", STANDARD.encode(rand::random::<[u8; 32]>()))
    }

    pub fn parse(text: &str) -> Option<Self> {
        let key =
            STANDARD.decode(text.strip_prefix(PREFIX)?).ok().filter(|key| (24..=64).contains(&key.len()))?;
        Hmac::new_from_slice(&key).ok().map(Self)
    }

    fn sign(self, id: &str, timestamp: &str, body: &[u8]) -> String {
        let signed = self.0.chain_update(format!("{id}.{timestamp}.")).chain_update(body);
        format!("v1,{}", STANDARD.encode(signed.finalize().into_bytes()))
    }
}

/// As much of a webhook's address as may be shown. Its token can lie in the path, the query or a subdomain.
pub fn site_of(webhook: &Url) -> String {
    match webhook.host() {
        Some(Host::Domain(name)) => psl::domain_str(name).unwrap_or(name).to_owned(),
        _ => webhook.host_str().unwrap_or_default().to_owned(),
    }
}

/// `id` is the same for every attempt at one message.
pub async fn post_signed(
    fetcher: &Fetcher,
    url: &str,
    secret: Secret,
    id: &str,
    json: Vec<u8>,
) -> Result<(), FetchError> {
    let timestamp = chrono::Utc::now().timestamp().to_string();
    let signature = secret.sign(id, &timestamp, &json);
    let headers = [
        ("content-type", "application/json"),
        ("webhook-id", id),
        ("webhook-timestamp", &timestamp),
        ("webhook-signature", &signature),
    ];
    let headers = headers
        .into_iter()
        .filter_map(|(name, value)| Some((HeaderName::from_static(name), value.parse().ok()?)));
    fetcher.post(url, HeaderMap::from_iter(headers), json).await
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_signature_is_that_of_the_reference_libraries_test_vector() {
        let secret = Secret::parse("whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw").unwrap();
        assert_eq!(
            secret.sign("msg_p5jXN8AQM9LWM0D4loKWxJek", "1614265330", br#"{"test": 2432232314}"#),
            "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE="
        );
    }

    #[test]
    fn a_webhooks_site_holds_no_token() {
        for (webhook, site) in [
            ("https://me:token@token.hooks.example.com/token?token", "example.com"),
            ("http://192.0.2.7:8000/token", "192.0.2.7"),
        ] {
            assert_eq!(site_of(&Url::parse(webhook).unwrap()), site);
        }
    }
}
