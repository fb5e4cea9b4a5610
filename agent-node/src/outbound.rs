//! The node's own HTTP requests, to URLs that the operator has set.

use crate::policy::Place;

/// Chooses the cryptography for TLS, unless the program has already.
#[expect(deprecated, reason = "ring has no post-quantum key exchange, but the other provider needs cmake to build")]
pub fn install_tls() {
    let _ = rustls::crypto::ring::default_provider().install_default();
}

/// A client for `url`. Proxy variables apply, except on loopback.
pub fn http_client(url: &url::Url) -> reqwest::ClientBuilder {
    let address = Place::of(url.as_str()).and_then(|place| place.address());
    let client = reqwest::Client::builder();
    if address.is_some_and(|address| address.is_loopback()) { client.no_proxy() } else { client }
}

/// Why a request has failed, less its URL, which may hold a secret.
pub fn explain(cause: reqwest::Error) -> String {
    format!("{:#}", anyhow::Error::from(cause.without_url()))
}

/// How long a service wants to hear nothing.
pub fn retry_after(response: &reqwest::Response) -> Option<std::time::Duration> {
    let seconds = response.headers().get(reqwest::header::RETRY_AFTER)?.to_str().ok()?;
    seconds.parse().ok().map(std::time::Duration::from_secs)
}
