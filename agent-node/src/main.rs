//! A browser that agents hire over MQTT, and that calls a person for the minutes that only a person can do.
//! `docs/architecture.md` is the map of this code.

mod chrome;
mod cli;
mod clock;
mod console;
mod demo;
mod dispatch;
mod door;
mod execute;
mod fleet;
mod gate;
mod node;
mod outbox;
mod policy;
mod presence;
mod request;
mod run;
mod serve;
mod session;
mod settings;
mod store;
mod upkeep;
mod webhook;

/// A client for a URL that the operator has set. Proxy variables apply, except on loopback.
fn http_client(url: &url::Url) -> reqwest::ClientBuilder {
    let is_local =
        policy::hosts::Place::of(url.as_str()).and_then(|place| place.address()).is_some_and(|ip| ip.is_loopback());
    if is_local { reqwest::Client::builder().no_proxy() } else { reqwest::Client::builder() }
}

#[expect(deprecated, reason = "ring has no post-quantum key exchange, but the other provider needs cmake to build")]
fn main() -> std::process::ExitCode {
    // It fails only if a provider is already installed.
    let _ = rustls::crypto::ring::default_provider().install_default();
    cli::main()
}
