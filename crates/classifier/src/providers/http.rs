//! The providers' HTTP client, for other requests that need the same care.

use std::error::Error;
use std::net::IpAddr;

pub use reqwest;
use reqwest::{ClientBuilder, Response, Url, redirect};

/// The most bytes that are read of a response.
pub const BODY_LIMIT: usize = 1 << 20;

/// A response's body could not be read.
#[derive(Debug, thiserror::Error)]
pub enum BodyError {
    /// It is over [`BODY_LIMIT`].
    #[error("the response is larger than {BODY_LIMIT} bytes")]
    TooLarge,
    /// The connection failed.
    #[error("the response broke off: {}", root_cause(.0))]
    Broken(#[from] reqwest::Error),
}

/// A client for requests to `url`. It follows no redirect, which could carry a key to another host, and sets no time-out.
///
/// It loads certificates only for `https`, and reaches this machine without a proxy. It makes `ring` the process's
/// `rustls` provider, unless there is one.
pub fn client_builder(url: &Url) -> ClientBuilder {
    // An error means that a provider is already installed, which serves as well.
    #[expect(deprecated, reason = "ring lacks post-quantum key exchange, but is far smaller to build than aws-lc")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let mut builder = ClientBuilder::new()
        .redirect(redirect::Policy::none())
        .user_agent(concat!("automode/", env!("CARGO_PKG_VERSION")));
    if url.scheme() == "http" {
        builder = builder.tls_certs_only([]);
    }
    let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']);
    if host == "localhost" || host.parse().is_ok_and(|address: IpAddr| address.is_loopback()) {
        builder = builder.no_proxy();
    }
    builder
}

/// Reads a response's body, up to [`BODY_LIMIT`].
pub async fn read_body(mut response: Response) -> Result<Vec<u8>, BodyError> {
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await? {
        if body.len() + chunk.len() > BODY_LIMIT {
            return Err(BodyError::TooLarge);
        }
        body.extend_from_slice(&chunk);
    }
    Ok(body)
}

/// The innermost error, such as "Connection refused". Unlike the outer ones, it does not quote the URL.
pub fn root_cause(error: &reqwest::Error) -> String {
    let causes = std::iter::successors(error.source(), |&cause| cause.source());
    causes.last().map_or_else(|| "the request failed".into(), ToString::to_string)
}
